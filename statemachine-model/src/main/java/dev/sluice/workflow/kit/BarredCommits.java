package dev.sluice.workflow.kit;

import static dev.sluice.workflow.kit.JobResults.*;

import dev.sluice.fsm.Guard;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads from a job's result what bars its commit, and words that for the agent and for people. */
final class BarredCommits {
    static final Guard<Object, JobEnded> BARRED =
            Guard.of("push is barred", (facts, ended) -> of(ended).isPresent());

    /** Only a person can allow a protected path, and an agent that asks for a person has nothing more to try. */
    static final Guard<Object, JobEnded> AGENT_CAN_MEND = Guard.of(
            "agent can mend it",
            (facts, ended) -> ended.result().protectedPaths().isEmpty() && !asksForPerson(ended));

    private BarredCommits() {}

    /** A job that failed may not have got as far as mending what was barred, so the next one is told again. */
    static Optional<BarredCommit> stillBarred(TicketFacts<?> facts, JobEnded ended) {
        return facts.barred().filter(earlier -> FAILED_JOB.test(facts, ended) || BARRED.test(facts, ended));
    }

    /** The next job's history: what last went wrong, and any objections. */
    static Optional<String> history(TicketFacts<?> facts) {
        Optional<String> setback = facts.setback().map(Setback::inFull);
        return !wasSentBack(facts)
                ? setback
                : Optional.of(Prose.paragraphs(
                        setback.orElse(""),
                        "The change can't be pushed as it is: "
                                + objections(facts.barred().orElseThrow()) + "."));
    }

    static boolean wasSentBack(TicketFacts<?> facts) {
        return facts.barred().filter(barred -> !barred.objections().isEmpty()).isPresent();
    }

    static Optional<BarredCommit> of(JobEnded ended) {
        JobResult result = ended.result();
        return result.protectedPaths().isEmpty() && result.objections().isEmpty()
                ? Optional.empty()
                : Optional.of(new BarredCommit(result.head(), result.protectedPaths(), result.objections()));
    }

    static Setback whyHeld(JobEnded ended) {
        BarredCommit barred = of(ended).orElseThrow();
        List<String> causes = new ArrayList<>();
        if (!barred.protectedPaths().isEmpty()) {
            causes.add("the branch changes protected paths: " + String.join(", ", barred.protectedPaths()));
        }
        if (!barred.objections().isEmpty()) {
            causes.add(objections(barred));
        }
        String plea = asksForPerson(ended)
                ? " The agent needs a person"
                        + JobResults.quotation(answer(ended).text())
                : "";
        return Setback.of("Nothing was pushed, because " + String.join("; and ", causes) + "." + plea);
    }

    private static boolean asksForPerson(JobEnded ended) {
        return verdict(Verdict.NEEDS_HUMAN).test(ended, ended);
    }

    private static String objections(BarredCommit barred) {
        return String.join(
                "; ", barred.objections().stream().map(Objection::summary).toList());
    }
}
