package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Guards on a job's result, and what people are told of one. */
public final class JobResults {

    private static final Set<Failure> NEEDS_A_PERSON =
            EnumSet.of(Failure.AUTH, Failure.BILLING, Failure.MISSING_PROGRAM);
    private static final Set<Failure> MAY_PASS = EnumSet.of(
            Failure.RATE_LIMIT,
            Failure.TIMEOUT,
            Failure.NETWORK,
            Failure.SCHEMA_INVALID,
            Failure.LOST,
            Failure.OVER_BUDGET);

    public static final Guard<Object, JobEnded> FAILED_JOB =
            onAnswer("job failed", answer -> answer.failure().isPresent());

    public static final Guard<Object, JobEnded> AGENT_UNAVAILABLE = Guard.of(
            "agent is out of quota or unusable",
            (facts, ended) -> quotaResetsAt(ended).isPresent() || failedWith(ended, NEEDS_A_PERSON));

    public static final Guard<Object, JobEnded> CUT_OFF_AT_BUDGET =
            onAnswer("agent stopped at its budget", answer -> answer.failure().orElse(null) == Failure.OVER_BUDGET);

    public static final Guard<Object, JobEnded> REVIEW_PASSED = onAnswer(
            "verdict is pass and no finding blocks",
            answer -> answer.verdict().orElse(null) == Verdict.PASS && !blocks(answer));

    public static final Guard<Object, JobEnded> REVIEW_FAILED = onAnswer(
            "verdict is fail or a finding blocks",
            answer -> answer.verdict().orElse(null) == Verdict.FAIL || blocks(answer));

    public static final Guard<Object, JobEnded> NO_CHANGES =
            Guard.of("branch has no changes", (facts, ended) -> !ended.result().differsFromBase());

    public static final Guard<Object, JobEnded> MARKERS_LEFT = Guard.of(
            "conflict markers left",
            (facts, ended) -> !ended.result().conflicts().isEmpty());

    public static final Guard<TicketFacts<?>, JobEnded> SAW_HEAD = Guard.of(
            "job ended at the head",
            (facts, ended) -> PushPart.isHead(facts, ended.result().head()));

    static final Guard<Object, JobEnded> TRANSIENT =
            Guard.of("failure is transient", (facts, ended) -> failedWith(ended, MAY_PASS));

    static final Guard<Object, JobEnded> DENIED_A_TOOL = Guard.of(
            "denied a tool and changed nothing",
            (facts, ended) -> !ended.result().changedFiles()
                    && ended.result()
                            .answer()
                            .filter(answer -> !answer.deniedTools().isEmpty())
                            .isPresent());

    static final Guard<Object, JobEnded> WORK_UNKEPT = Guard.of(
            "some work is in no commit",
            (facts, ended) -> !ended.result().unkept().isEmpty());

    static final Guard<Object, JobEnded> COST_SOMETHING = Guard.of(
            "job cost something", (facts, ended) -> !ended.result().spend().equals(Spend.NONE));

    private JobResults() {}

    public static Guard<Object, JobEnded> verdict(Verdict verdict) {
        return onAnswer(
                "verdict is " + verdict.name().toLowerCase(Locale.ROOT),
                answer -> answer.verdict().orElse(null) == verdict);
    }

    /** For use behind a guard that has read the answer. */
    public static Answer answer(JobEnded ended) {
        return ended.result().answer().orElseThrow();
    }

    /** A review's findings. If it failed and none of them blocks, one is added that does, with all that it said. */
    public static List<Finding> findings(JobEnded ended) {
        Answer answer = answer(ended);
        if (answer.verdict().orElse(null) == Verdict.PASS || blocks(answer)) {
            return answer.findings();
        }
        String said = (answer.text() + "\n\n" + Prose.list(answer.findings())).strip();
        return Stream.concat(Stream.of(new Finding("The review failed", said, true)), answer.findings().stream())
                .toList();
    }

    /** A setback that follows this lead with the agent's own words. */
    public static BiFunction<Object, JobEnded, Setback> agentSays(String lead) {
        return (facts, ended) -> {
            String text = ended.result().answer().map(Answer::text).orElse("");
            return Setback.of(lead + quotation(text));
        };
    }

    /** Why a job that succeeded left nothing to push. */
    public static Setback fruitless(JobEnded ended) {
        List<String> conflicts = ended.result().conflicts();
        return Setback.of(
                conflicts.isEmpty()
                        ? "The agent finished without changing anything."
                        : "The agent left conflict markers in " + String.join(", ", conflicts)
                                + ", so none of its work was kept.");
    }

    /** When a transient failure is retried, after this many earlier retries. */
    public static Instant retryAt(Policy policy, JobEnded ended, int retries) {
        List<Duration> delays = switch (answer(ended).failure().orElseThrow()) {
            case RATE_LIMIT -> policy.rateLimitDelays();
            case SCHEMA_INVALID -> policy.schemaInvalidDelays();
            case NETWORK -> policy.networkDelays();
            default -> policy.timeoutDelays();
        };
        return ended.at().plus(delays.get(Math.min(retries, delays.size() - 1)));
    }

    public static <F> Emit<F, JobEnded, Effect> holdAgent() {
        return Emit.of("hold agent", (facts, ended) -> new HoldAgent(ended.summary(), quotaResetsAt(ended)));
    }

    /** A reset that has already passed explains nothing, and waiting for it would be a loop. */
    public static Optional<Instant> quotaResetsAt(JobEnded ended) {
        return ended.result()
                .answer()
                .filter(answer -> answer.failure().orElse(null) == Failure.RATE_LIMIT)
                .flatMap(Answer::resetsAt)
                .filter(ended.at()::isBefore);
    }

    /** The agent's whole words, to end a sentence with. */
    static String quotation(String words) {
        String text = String.join("\n", words.strip().lines().toList());
        return text.isEmpty() ? "." : (text.contains("\n") ? ":\n\n" : ": ") + text;
    }

    /** An error of no known kind is best told by its own text. */
    static String whyFailed(JobEnded ended) {
        String text = ended.result().gist();
        return failedWith(ended, Set.of(Failure.AGENT_ERROR)) && !text.isEmpty()
                ? text
                : Prose.paragraphs(Prose.sentence(ended.result().outcome()), text);
    }

    static String unkept(JobEnded ended) {
        return "Some of the agent's work couldn't be committed:\n- "
                + String.join("\n- ", ended.result().unkept())
                + "\nIts worktree still has it, in the project's worktrees folder under the state folder."
                + " When the ticket starts again or ends, that worktree moves to the kept folder beside it.";
    }

    private static boolean failedWith(JobEnded ended, Set<Failure> failures) {
        return ended.result()
                .answer()
                .flatMap(Answer::failure)
                .filter(failures::contains)
                .isPresent();
    }

    private static boolean blocks(Answer answer) {
        return answer.findings().stream().anyMatch(Finding::blocking);
    }

    private static Guard<Object, JobEnded> onAnswer(String name, Predicate<Answer> condition) {
        return Guard.of(
                name,
                (facts, ended) -> ended.result().answer().filter(condition).isPresent());
    }
}
