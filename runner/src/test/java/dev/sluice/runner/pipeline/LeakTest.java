package dev.sluice.runner.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Chat;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whoever writes a known secret, and wherever, it gets no further. */
class LeakTest {
    private static final String SECRET = "made-up-chat-token-4711";
    private static final String NAME = "(a board, forge or chat secret)";

    @TempDir
    Path dir;

    private final MemoryBoard board = new MemoryBoard();
    private final List<String> sent = new CopyOnWriteArrayList<>();
    private volatile Set<String> held = Set.of(SECRET);
    private Rig rig;

    private void start(UnaryOperator<Project.Builder> settings) {
        rig = new Rig(
                dir,
                board,
                project -> settings.apply(project.addChats(new Chat() {
                    @Override
                    public boolean isPublic() {
                        return false;
                    }

                    @Override
                    public void send(String text) {
                        sent.add(text);
                    }

                    @Override
                    public Set<String> secrets() {
                        return held;
                    }
                })));
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aTitleASummaryFindingsOutputAndAnOperatorsWordsLoseIt() throws IOException {
        start(project -> project);
        rig.agent.always(
                Stage.REVIEW,
                call -> Answer.builder()
                        .verdict(Verdict.FAIL)
                        .addFindings(new Finding("It logs " + SECRET, "As " + encoded(), true))
                        .build());
        rig.agent.always(Stage.DEVELOP, call -> {
            Files.writeString(call.log(), "using " + SECRET + "\n");
            return Puppet.develops().run(call).toBuilder()
                    .text("Logged in with " + SECRET)
                    .build();
        });

        String key = rig.add("Rotate " + SECRET, "Todo");
        assertThat(rig.forge().proposal(1).title()).isEqualTo(key + ": Rotate " + NAME);
        rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        rig.sluice().revise(Rig.PROJECT, key, "Try " + SECRET);
        rig.settle();
        rig.forge().merge(1);
        rig.settle();

        assertThat(rig.state(key)).isEqualTo("merged");
        assertThat(rig.agent.lastPrompt(key, Stage.DEVELOP)).contains("Try " + NAME);
        assertThat(rig.repo.git("log", "main")).contains("Logged in with " + NAME);
        assertNowhere(key);
    }

    @Test
    void aHooksOutputAndAServicesErrorLoseIt() throws IOException {
        Path note = Files.writeString(dir.resolve("note"), "denied: " + SECRET);
        start(project -> project.hooks(
                Hooks.builder().beforeRun("cat '" + note + "'; exit 1").build()));
        board.before = call -> {
            if (call.startsWith("move")) {
                throw new ServiceException(ServiceException.Kind.REJECTED, "no move with " + SECRET);
            }
        };

        String key = rig.add("Add a basket", "Todo");
        for (int retries = 0; retries < 4; retries++) {
            rig.pass(Duration.ofHours(1));
        }

        assertThat(rig.sluice().history(Rig.PROJECT, key).toString())
                .contains("denied: " + NAME, "no move with " + NAME);
        assertNowhere(key);
    }

    @Test
    void whatWasStoredBeforeItBecameKnownIsNeitherPostedNorShown() {
        held = Set.of();
        start(project -> project);
        board.fail("comment", ServiceException.Kind.UNAVAILABLE);
        rig.agent.always(Stage.DEVELOP, call -> Answer.failed(Failure.AGENT_ERROR, "refused " + SECRET));
        String key = rig.add("Add a basket", "Todo");
        for (int retries = 0; retries < 4; retries++) {
            rig.pass(Duration.ofHours(1));
        }

        held = Set.of(SECRET);
        board.heal();
        rig.pass(Duration.ofHours(1));

        assertThat(board.comments(key).toString()).contains("refused " + NAME);
        assertThat(rig.sluice().history(Rig.PROJECT, key).toString())
                .contains("refused " + NAME)
                .doesNotContain(SECRET);
    }

    private static String encoded() {
        return Base64.getEncoder().encodeToString(SECRET.getBytes(UTF_8));
    }

    private void assertNowhere(String key) throws IOException {
        List<String> texts = new ArrayList<>(sent);
        texts.addAll(rig.alerts);
        texts.addAll(board.comments(key));
        texts.add(rig.transitions.toString());
        texts.add(rig.repo.git("log", "--all"));
        rig.agent.calls().stream().map(Assignment::prompt).forEach(texts::add);
        try (Stream<Path> files = Files.walk(rig.state)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.add(file + ": " + Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(texts.stream()
                        .filter(text -> text.contains(SECRET) || text.contains(encoded()))
                        .map(text -> text.substring(0, Math.min(text.length(), 200))))
                .isEmpty();
    }
}
