package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Check;
import dev.sluice.runner.internal.engine.state.BaseReads;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Event.BaseSeen;
import dev.sluice.workflow.Triage;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Reads the checks on a project's base. However many tickets wait for them, a poll costs one fetch and one read of each commit. */
final class BaseChecks {
    private static final int LOOK_BACK = 10;

    private BaseChecks() {}

    static void read(Attempt attempt, ReadBase read) {
        BaseReads known = attempt.project.base;
        synchronized (known) {
            BaseReads.Tip tip = Objects.requireNonNullElseGet(
                    known.tip, () -> attempt.project.git.call(git -> new BaseReads.Tip(git.base(), git.fetchBase())));
            known.tip = tip;
            UnaryOperator<String> forkFrom =
                    base -> attempt.project.git.call(git -> git.forkPoint(attempt.branch(), read.commit(), base));
            // Without the base's checks no failure can be judged, so a rejection is reported and tried again.
            Function<String, List<Check>> checksOn = commit -> known.checks.computeIfAbsent(
                    commit, any -> attempt.project.forge.insist(forge -> forge.baseChecks(tip.branch(), commit)));

            String fork = forkFrom.apply(tip.commit());
            List<Check> held = latestResults(attempt, fork, checksOn);
            boolean inDoubt =
                    BaseReads.areRunning(held) || held.stream().anyMatch(check -> check.state() == Check.State.FAILED);
            List<Check> atTip = inDoubt && !fork.equals(tip.commit()) ? checksOn.apply(tip.commit()) : List.of();
            List<Check> newer = known.followed
                    .filter(commit -> BaseReads.areRunning(atTip)
                            && !forkFrom.apply(commit).equals(commit))
                    .map(checksOn)
                    .orElse(atTip);
            attempt.tell(now -> new BaseSeen(now, read.commit(), held, newer, someTicketWaits(attempt.project)));
        }
    }

    /** A commit for which CI left a check out, such as one that changes only docs, is as red as the last that ran it. */
    private static List<Check> latestResults(Attempt attempt, String commit, Function<String, List<Check>> checksOn) {
        Map<String, Check> results = new LinkedHashMap<>();
        checksOn.apply(commit).forEach(check -> results.put(check.name(), check));

        Set<String> lacking = new HashSet<>(attempt.ticket().facts().failingChecks());
        results.values().stream().filter(BaseChecks::ran).map(Check::name).forEach(lacking::remove);
        if (lacking.isEmpty() || BaseReads.areRunning(results.values())) {
            return List.copyOf(results.values());
        }

        for (String earlier : attempt.project.git.call(git -> git.before(commit, LOOK_BACK))) {
            for (Check check : checksOn.apply(earlier)) {
                if (ran(check) && lacking.remove(check.name())) {
                    results.put(check.name(), check);
                }
            }
            if (lacking.isEmpty()) {
                break;
            }
        }
        return List.copyOf(results.values());
    }

    private static boolean ran(Check check) {
        return check.state() != Check.State.SKIPPED;
    }

    private static boolean someTicketWaits(ProjectState project) {
        return project.tickets().stream()
                .anyMatch(ticket -> ticket.position().polledRead().isPresent()
                        && ticket.facts().blame() == Triage.Blame.BASE);
    }
}
