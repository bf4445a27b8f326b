package dev.sluice.runner.simulation;

import static dev.sluice.runner.simulation.Property.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Machine;
import dev.sluice.port.Answer;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Forge;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Project;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.Workflow;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the simulation can fail: without each safeguard, some seed breaks the property that it keeps. */
class SafeguardsTest {
    private static final int MOST_SEEDS = 1000;

    @RegisterExtension
    static final Lab LAB = new Lab();

    static Stream<Arguments> safeguards() {
        return Stream.of(
                without(
                        "a failing review, in the pipeline",
                        NO_READY_PR_OF_UNREVIEWED_CODE,
                        answering(Jobs.class, "collect", SafeguardsTest::noFindings),
                        Fault.BAD_WORK),
                without(
                        "a failing review, in the lifecycle",
                        NO_MERGE_OF_UNREVIEWED_CODE,
                        only(WorkflowType.LIFECYCLE, answering(Jobs.class, "collect", SafeguardsTest::noFindings)),
                        Fault.BAD_WORK),
                without(
                        "the base's tip in the head",
                        NO_MERGE_UNCHECKED_ON_THE_BASE,
                        guard(WorkflowType.LIFECYCLE, "head holds the base's tip")),
                without(
                        "the base that a merge names",
                        NO_MERGE_UNCHECKED_ON_THE_BASE,
                        SafeguardsTest::unpinned,
                        Fault.MOVING_BASE),
                without(
                        "the turn that an update keeps",
                        UPDATED_ONLY_AT_ITS_TURN,
                        answering(Workflow.class, "standing", SafeguardsTest::keepsNoTurn)),
                without("the host's gate", HOSTS_GATE_DECIDES, project(project -> project.mergeGates(List.of()))),
                without(
                        "leaving the merge queue",
                        NO_STOPPED_TICKET_STAYS_QUEUED,
                        ignoring(Forge.class, "dequeue"),
                        Fault.MEDDLING),
                without(
                        "the second run of a check",
                        NO_REWORK_FOR_A_FLAKE,
                        ignoring(Forge.class, "rerunChecks"),
                        Fault.FLAKY_CHECK),
                without(
                        "the base's checks, in the pipeline",
                        NO_REWORK_FOR_A_RED_BASE,
                        guard(WorkflowType.PIPELINE, "change is at fault"),
                        Fault.RED_BASE),
                without(
                        "the base's checks, in the lifecycle",
                        NO_REWORK_FOR_A_RED_BASE,
                        only(WorkflowType.LIFECYCLE, answering(Forge.class, "baseChecks", checks -> List.of())),
                        Fault.RED_BASE),
                without(
                        "knowing that a red base was reported",
                        ONE_ALERT_FOR_A_RED_BASE,
                        answering(Workflow.class, "polledRead", read -> Optional.empty()),
                        Fault.RED_BASE),
                without(
                        "the alert of a red base",
                        ONE_ALERT_FOR_A_RED_BASE,
                        guard(WorkflowType.PIPELINE, "a person has been told"),
                        Fault.RED_BASE),
                without(
                        "standing aside for a red base",
                        A_RED_BASE_HOLDS_NO_SLOT,
                        SafeguardsTest::keepsItsSlot,
                        Fault.RED_BASE),
                without(
                        "reading a red base again",
                        RECOVERS_WITH_THE_BASE,
                        answering(Workflow.class, "polledRead", read -> Optional.empty()),
                        Fault.RED_BASE),
                without(
                        "the news of an edit",
                        NO_MERGE_ON_A_REVIEW_OF_OLDER_TEXT,
                        everyCard(card -> card.body(Text.FIRST.body())),
                        Fault.EDIT),
                without(
                        "the author of an edit",
                        NO_STRANGERS_TEXT_REACHES_A_JOB,
                        everyCard(card -> card.strangersEdit(Optional.empty()).editedByStranger(false)),
                        Fault.EDIT),
                without(
                        "knowing whose card it is",
                        PEOPLES_CARDS_ARE_LEFT_ALONE,
                        guard(WorkflowType.LIFECYCLE, "Sluice has worked on it"),
                        Fault.MEDDLING),
                without(
                        "the deploy's verdict",
                        DONE_ONLY_AFTER_THIS_RUNS_MERGE,
                        guard(WorkflowType.LIFECYCLE, "verdict is healthy"),
                        Fault.BAD_WORK),
                without(
                        "the freshness of a read",
                        NO_PAID_LOOP,
                        guard(WorkflowType.PIPELINE, "read is fresh"),
                        Fault.DYING_JOB,
                        Fault.OVERTAKING,
                        Fault.LOST_WRITE),
                without("the cap on retries", NO_PAID_LOOP, guard(WorkflowType.PIPELINE, "retries left")),
                without(
                        "a stop that ends the job",
                        NO_JOB_REPEATED_OR_ORPHANED,
                        ignoring(Jobs.class, "stop"),
                        Fault.MEDDLING),
                without("the wait for a job's end", ONE_JOB_AT_A_TIME, SafeguardsTest::impatient, Fault.MEDDLING),
                without(
                        "the ticket's cap, in the pipeline",
                        NO_JOB_PAST_THE_TICKETS_CAP,
                        guard(WorkflowType.PIPELINE, "ticket has budget left"),
                        Fault.RED_CI),
                without(
                        "the ticket's cap, in the lifecycle",
                        NO_JOB_PAST_THE_TICKETS_CAP,
                        guard(WorkflowType.LIFECYCLE, "ticket has budget left"),
                        Fault.RED_CI),
                without(
                        "the count of send-backs",
                        SENT_BACK_AT_MOST_ONCE,
                        guard(WorkflowType.PIPELINE, "not yet sent back"),
                        Fault.BAD_WORK),
                without(
                        "what a job's result bars",
                        NOTHING_BARRED_IS_PUSHED,
                        answering(Jobs.class, "collect", SafeguardsTest::noObjections),
                        Fault.BAD_WORK),
                without("the count of slots", CAPS_HOLD, SafeguardsTest::moreSlots),
                without(
                        "the blockers",
                        NO_DEPENDENT_STARTS_EARLY,
                        answering(Board.class, "read", cards(card -> card.blockers(List.of())))),
                without("a comment's token", NOTHING_DOUBLED, SafeguardsTest::freshTokens, Fault.LOST_REPLY),
                without("a write that is carried out", NOTHING_LOST, ignoring(Board.class, "comment")),
                without("noticing a job's end", COMES_TO_REST, answering(Jobs.class, "hasEnded", ended -> false)),
                without(
                        "the news of a person's move",
                        BOARD_AGREES,
                        answering(Board.class, "poll", SafeguardsTest::onlyNewCards),
                        Fault.MEDDLING),
                without(
                        "the machine that wrote the journal",
                        JOURNAL_REPLAYS,
                        guard(WorkflowType.PIPELINE, "last round")));
    }

    @ParameterizedTest
    @MethodSource("safeguards")
    void aPropertyBreaksWithoutItsSafeguard(
            UnaryOperator<ProjectServices> sabotage, Property property, Set<Fault> faults) {
        Optional<Outcome> broken = LongStream.rangeClosed(1, MOST_SEEDS)
                .mapToObj(seed -> LAB.run(seed, faults, sabotage))
                .filter(outcome -> outcome.breach()
                        .filter(breach -> breach.property() == property)
                        .isPresent())
                .findFirst();

        assertThat(broken)
                .hasValueSatisfying(outcome ->
                        assertThat(outcome.report()).startsWith("seed " + outcome.seed() + " breaks " + property));
    }

    private static Arguments without(
            String safeguard, Property property, UnaryOperator<ProjectServices> sabotage, Fault... faults) {
        return Arguments.of(Named.of(safeguard, sabotage), property, Set.of(faults));
    }

    private static UnaryOperator<ProjectServices> guard(WorkflowType type, String name) {
        return only(type, services -> {
            Machine<?, ?, ?, ?> weakened = services.workflow().machine().withoutGuard(name);
            return answering(Workflow.class, "machine", machine -> weakened).apply(services);
        });
    }

    private static UnaryOperator<ProjectServices> only(WorkflowType type, UnaryOperator<ProjectServices> sabotage) {
        return services -> services.project().workflow() == type ? sabotage.apply(services) : services;
    }

    private static Object noFindings(Object collected) {
        JobResult result = (JobResult) collected;
        return JobResult.builder()
                .from(result)
                .answer(result.answer()
                        .map(answer ->
                                answer.verdict().equals(Optional.of(Verdict.FAIL)) ? Answer.of(Verdict.PASS) : answer))
                .build();
    }

    private static Object noObjections(Object collected) {
        return JobResult.builder()
                .from((JobResult) collected)
                .objections(List.of())
                .build();
    }

    private static UnaryOperator<Object> cards(UnaryOperator<Card.Builder> change) {
        return read -> Listing.builder()
                .from((Listing) read)
                .cards(((Listing) read)
                        .cards().stream()
                                .map(card -> change.apply(card.toBuilder()).build())
                                .toList())
                .build();
    }

    private static Object onlyNewCards(Object polled) {
        Listing listing = (Listing) polled;
        return Listing.builder()
                .from(listing)
                .cards(listing.cards().stream()
                        .filter(card -> card.updatedAt().orElseThrow().equals(Timeline.START))
                        .toList())
                .build();
    }

    private static UnaryOperator<ProjectServices> everyCard(UnaryOperator<Card.Builder> change) {
        return services -> answering(Board.class, "read", cards(change))
                .andThen(answering(Board.class, "readWhole", cards(change)))
                .andThen(answering(Board.class, "poll", cards(change)))
                .apply(services);
    }

    private static ProjectServices keepsItsSlot(ProjectServices services) {
        return replacing(
                        Workflow.class,
                        "phase",
                        (arguments, real) -> ((TicketFacts<?>) arguments[1]).blame() == Triage.Blame.BASE
                                ? Phase.WORKING
                                : real.get())
                .apply(services);
    }

    private static Object keepsNoTurn(Object asked) {
        Standing standing = (Standing) asked;
        return standing.role() == Role.KEEPS_TURN ? new Standing(Role.WANTS_MERGE, standing.deferredAt()) : standing;
    }

    private static ProjectServices unpinned(ProjectServices services) {
        return replacing(Forge.class, "merge", (arguments, real) -> {
                    services.forge().merge((long) arguments[0], (String) arguments[1], "", "");
                    return null;
                })
                .apply(services);
    }

    private static ProjectServices moreSlots(ProjectServices services) {
        return project(project -> project.slots(services.project().slots() + 1)).apply(services);
    }

    private static UnaryOperator<ProjectServices> project(UnaryOperator<Project.Builder> change) {
        return services -> new ProjectServices(
                change.apply(services.project().toBuilder()).build(),
                services.workflow(),
                services.notes(),
                services.board(),
                services.forge(),
                services.branches(),
                services.jobs(),
                services.records(),
                services.capacity(),
                services.checks());
    }

    /** Each job is given up as soon as it has started, and leaves no trace by which it would be collected. */
    private static ProjectServices impatient(ProjectServices services) {
        ProjectServices traceless =
                answering(Jobs.class, "wasLaunched", launched -> false).apply(services);
        return replacing(Jobs.class, "start", (arguments, real) -> {
                    var unused = real.get();
                    throw new ServiceException(ServiceException.Kind.REJECTED, "too slow");
                })
                .apply(ignoring(Jobs.class, "dropWorktree")
                        .apply(ignoring(Jobs.class, "stop").apply(traceless)));
    }

    private static ProjectServices freshTokens(ProjectServices services) {
        return replacing(Board.class, "comment", (arguments, real) -> {
                    arguments[1] = UUID.randomUUID();
                    return real.get();
                })
                .apply(services);
    }

    private static UnaryOperator<ProjectServices> ignoring(Class<?> port, String method) {
        return replacing(port, method, (arguments, real) -> null);
    }

    private static UnaryOperator<ProjectServices> answering(
            Class<?> port, String method, UnaryOperator<Object> change) {
        return replacing(port, method, (arguments, real) -> change.apply(real.get()));
    }

    private static UnaryOperator<ProjectServices> replacing(
            Class<?> port, String method, BiFunction<Object[], Supplier<Object>, Object> call) {
        Tampering tampering = new Tampering(port, method, call);
        return services -> new ProjectServices(
                services.project(),
                tampering.on(services.workflow()),
                services.notes(),
                tampering.on(services.board()),
                tampering.on(services.forge()),
                services.branches(),
                tampering.on(services.jobs()),
                services.records(),
                services.capacity(),
                services.checks());
    }

    private record Tampering(Class<?> port, String method, BiFunction<Object[], Supplier<Object>, Object> call) {
        @SuppressWarnings("unchecked") // The proxy has the part's one interface.
        <T> T on(T part) {
            return !port.isInstance(part)
                    ? part
                    : (T) Proxy.newProxyInstance(
                            port.getClassLoader(), new Class<?>[] {port}, (proxy, called, arguments) -> {
                                Supplier<Object> real = () -> {
                                    try {
                                        return called.invoke(part, arguments);
                                    } catch (InvocationTargetException e) {
                                        if (e.getCause() instanceof Error error) {
                                            throw error;
                                        }
                                        throw (RuntimeException) e.getCause();
                                    } catch (IllegalAccessException e) {
                                        throw new LinkageError(e.getMessage(), e);
                                    }
                                };
                                return called.getName().equals(method) ? call.apply(arguments, real) : real.get();
                            });
        }
    }
}
