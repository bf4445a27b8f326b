package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Check;
import dev.sluice.port.Forge;
import dev.sluice.port.Lane;
import dev.sluice.port.Listing;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.local.Rules;
import dev.sluice.runner.internal.local.SqliteBoard;
import dev.sluice.runner.internal.local.SqliteForge;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.TestRepository;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A lifecycle project on the real engine, a real repository and the local board and forge, with a scripted agent. */
final class Shop implements AutoCloseable {
    static final String NAME = "shop";

    static final Agent UNTIL_STOPPED = job -> {
        new CountDownLatch(1).await();
        throw new AssertionError("only an interrupt ends the wait");
    };

    final Path dir;
    final TestRepository repo;
    final SqliteBoard cards;
    final SqliteForge pulls;
    final Tampered<Board> board;
    final Tampered<Forge> forge;
    final Channel chat = new Channel();
    final List<Assignment> assignments = new CopyOnWriteArrayList<>();
    final Project.Builder project;
    final Policy.Builder policy = Policy.builder().requiredChecks(List.of());

    private final Map<Stage, Agent> scripts = new ConcurrentHashMap<>();
    private final Map<Stage, Queue<Agent>> nextCalls = new ConcurrentHashMap<>();
    private final SkippingClock clock = new SkippingClock();
    private final Database database;
    private @Nullable Sluice sluice;

    Shop(Path dir) {
        this.dir = dir;
        this.repo = TestRepository.bare(dir.resolve("shop.git"));
        this.database = StateFolder.open(dir.resolve("state")).connect();
        List<String> columns = List.of(
                "Ready",
                "Planning",
                "In progress",
                "AI reviewing",
                "Building & Deploying",
                "Done",
                "Needs Human",
                "Triage");
        this.cards = new SqliteBoard(database, NAME, repo.url(), columns, "Ready", "Done", clock);
        Path forgeFolder = dir.resolve("forge");
        Clone forgesClone =
                new Clone(forgeFolder, repo.url(), Optional.of("main"), List.of(), Optional::empty, KnownSecrets.NONE);
        this.pulls =
                new SqliteForge(database, NAME, forgeFolder, forgesClone, Optional.empty(), clock, Rules.CHECK_ONLY);
        this.board = new Tampered<>(Board.class, cards);
        this.forge = new Tampered<>(Forge.class, pulls);
        this.project = Project.builder()
                .sandbox(Sandbox.disabled())
                .name(NAME)
                .repo(repo.url())
                .base("main")
                .workflow(WorkflowType.LIFECYCLE)
                .board(board.service)
                .forge(forge.service)
                .addChats(chat)
                .agent(this::work);
    }

    Sluice sluice() {
        if (sluice == null) {
            sluice = Sluice.builder()
                    .state(dir.resolve("state"))
                    .clock(clock)
                    .project(project.policy(policy.build()).build())
                    .build();
        }
        return sluice;
    }

    /** The next use starts a new engine, with whatever has been configured since. */
    void restart() {
        if (sluice != null) {
            sluice.close();
            sluice = null;
        }
    }

    String add(String title) {
        return cards.add(CardEdit.titled(title)).key();
    }

    /** Adds a ticket and runs until nothing more can happen. */
    String run(String title) {
        String key = add(title);
        run();
        return key;
    }

    void run() {
        assertThat(sluice().runUntilIdle()).as("what is failing").isEmpty();
    }

    void runAfter(Duration wait) {
        skip(wait);
        run();
    }

    void skip(Duration wait) {
        clock.skip(wait);
    }

    TickResult tick() {
        return sluice().tick().get(0);
    }

    /** Sweeps until the condition holds, leaving jobs running. */
    void tickUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime())
                    .as("the wait, with %s", sluice().status())
                    .isLessThan(deadline);
            tick();
        }
    }

    /** Runs a ticket up to its label, where a missing approval keeps it until {@link #showPrs} says otherwise. */
    String labelled(String title) {
        return runToLabel(add(title));
    }

    String runToLabel(String key) {
        showPrs(pr ->
                pr.toBuilder().mergeability(PullRequest.Mergeability.BLOCKED).build());
        run();
        assertWaits(key, "ai_reviewing", "required approvals given");
        return key;
    }

    void always(Stage stage, Agent script) {
        scripts.put(stage, script);
    }

    void next(Stage stage, Agent script) {
        nextCalls.computeIfAbsent(stage, any -> new ConcurrentLinkedQueue<>()).add(script);
    }

    void next(Stage stage, Verdict verdict, String text) {
        next(stage, job -> Answer.builder().verdict(verdict).text(text).build());
    }

    /** Something that happens while the stage's next job runs. */
    void during(Stage stage, Runnable meanwhile) {
        next(stage, job -> {
            meanwhile.run();
            return usual(job);
        });
    }

    /** Changes what each full read of a pull request shows. */
    void showPrs(UnaryOperator<PullRequest> change) {
        forge.on(
                "read",
                real -> ((List<?>) Objects.requireNonNull(real.call()))
                        .stream().map(PullRequest.class::cast).map(change).toList());
    }

    void showChecks(Check... checks) {
        showPrs(pr -> pr.toBuilder().addChecks(checks).build());
    }

    void showCards(UnaryOperator<Card> change) {
        Tampered.Stand stand = real -> Listing.of(((Listing) Objects.requireNonNull(real.call()))
                .cards().stream().map(change).toList());
        board.on("read", stand);
        board.on("readWhole", stand);
        board.on("poll", stand);
    }

    TicketStatus status(String key) {
        return sluice().status(NAME, key);
    }

    PullRequest pr(String key) {
        return pulls.read(Set.of(status(key).pullRequest().orElseThrow().number()))
                .get(0);
    }

    List<String> prComments(String key) {
        return pulls.comments(pr(key).number());
    }

    List<String> rows(String key) {
        return sluice().history(NAME, key).stream().map(Transition::row).toList();
    }

    /** The columns that Sluice has moved the card to. */
    List<String> moves(String key) {
        String prefix = "move the card to ";
        return sluice().history(NAME, key).stream()
                .flatMap(transition -> transition.effects().stream())
                .filter(effect -> effect.startsWith(prefix))
                .map(effect -> effect.substring(prefix.length()))
                .toList();
    }

    List<String> prompts(Stage stage) {
        return assignments.stream()
                .filter(job -> job.stage() == stage)
                .map(Assignment::prompt)
                .toList();
    }

    void assertDone(String key) {
        assertThat(status(key).state()).as("%s", status(key).waitingFor()).isEqualTo("done");
        assertThat(cards.card(key).column()).isEqualTo("Done");
        assertThat(pr(key).state()).isEqualTo(PullRequest.State.MERGED);
    }

    void assertWaits(String key, String state, String reason) {
        TicketStatus status = status(key);
        assertThat(status.state()).as("%s", status.waitingFor()).isEqualTo(state);
        assertThat(status.waitingFor().orElseThrow()).contains(reason);
    }

    /** The card is flipped, and both its last comment and the chat give the reason. */
    void assertAbandoned(String key, String reason) {
        TicketStatus status = status(key);
        assertThat(status.state()).isEqualTo("abandoned");
        assertThat(status.phase()).isEqualTo(Phase.FINISHED);
        assertThat(status.waitingFor()).isEmpty();
        assertThat(status.needsPerson()).isFalse();
        assertThat(status.dropped().orElseThrow()).contains(reason);
    }

    void assertEscalated(String key, String reason) {
        assertWaits(key, "needs_human", reason);
        assertThat(cards.card(key).column()).isEqualTo("Needs Human");
        assertThat(cards.comments(key)).last().asString().contains("needs a person");
        assertThat(chat.questions).anySatisfy(question -> assertThat(question).contains(key + " ", reason));
    }

    static Answer write(Assignment job, String path, String text) throws IOException {
        Path file = job.worktree().resolve(path);
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.writeString(file, text);
        return Answer.builder().verdict(Verdict.DONE).text("Wrote " + path).build();
    }

    private Answer work(Assignment job) throws Exception {
        assignments.add(job);
        Agent script = nextCalls.getOrDefault(job.stage(), new ArrayDeque<>()).poll();
        return (script != null ? script : scripts.getOrDefault(job.stage(), this::usual)).run(job);
    }

    private Answer usual(Assignment job) throws IOException {
        return switch (job.stage()) {
            case PLAN ->
                Answer.builder()
                        .verdict(Verdict.PLANNED)
                        .text("Write one file")
                        .lane(Lane.SMALL)
                        .build();
            case DEVELOP -> write(job, job.ticket() + ".txt", "job " + assignments.size() + "\n");
            default -> Answer.of(job.stage().verdicts().get(0));
        };
    }

    @Override
    public void close() {
        restart();
        database.close();
    }

    /** Real time, plus whatever was skipped. */
    private static final class SkippingClock extends Clock {
        private final AtomicLong skippedMillis = new AtomicLong();

        void skip(Duration time) {
            skippedMillis.addAndGet(time.toMillis());
        }

        @Override
        public Instant instant() {
            return Instant.now().plusMillis(skippedMillis.get());
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
