package dev.sluice.runner.internal.engine;

import dev.sluice.port.Stage;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.JobResult;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What keeps a whole project's work from starting: an operator's pause, the day's budget, or an agent or a repository that can't be used. */
final class Holds {
    private static final String PAUSED = "an operator to run sluice resume";

    final AgentHolds agents;

    private final World world;

    Holds(World world) {
        this.world = world;
        this.agents = new AgentHolds(world);
    }

    /** What all of the project's queued tickets wait for. */
    Optional<String> onDispatch(Site site) {
        if (!site.project.enabled()) {
            return Optional.of("the project to be enabled");
        }
        return onSpending(site)
                .or(() -> agents.onDispatch(site)
                        .or(site.board::block)
                        .or(site.git::block)
                        .map(Holds::describe));
    }

    /** What an effect that was already decided waits for. */
    Optional<String> on(Site site, Parcel parcel) {
        if (parcel.effect() instanceof StartJob start) {
            // A deploy that has gone out must be watched whatever the day has cost.
            return (start.order().stage() == Stage.WATCH ? onPause() : onSpending(site))
                    .or(() -> agents.onLaunch(world.ticket(parcel.ticket()), start.order())
                            .map(Holds::describe));
        }
        return parcel.effect() instanceof Merge ? onPause() : Optional.empty();
    }

    Optional<String> onPause() {
        return world.paused ? Optional.of(PAUSED) : Optional.empty();
    }

    void holdAgent(Site site, HoldAgent hold) {
        agents.hold(site, hold);
    }

    void jobEnded(Site site, JobRow job, JobResult result) {
        agents.jobEnded(site, job, result);
        checkBudget(site);
    }

    void checkBudget(Site site) {
        if (dayIsSpent(site)) {
            world.outages.note(
                    "budget of " + site.name(),
                    site.name(),
                    Kind.DAY_BUDGET,
                    "the day's budget is spent (" + world.jobs.spentToday(site, world.now()) + "), so no job starts",
                    tomorrow());
        }
    }

    /** Whether this is the day's budget, which has since been raised, so that spending it again is news. */
    boolean wasRaised(Outage outage) {
        return outage.kind() == Kind.DAY_BUDGET
                && world.findSite(outage.project())
                        .filter(site -> !dayIsSpent(site))
                        .isPresent();
    }

    static String describe(Outage outage) {
        String when = outage.until().truncatedTo(ChronoUnit.SECONDS).toString();
        return switch (outage.kind()) {
            case RATE_LIMITED, AGENT_QUOTA, DAY_BUDGET -> outage.reason() + " until " + when;
            case UNAUTHORIZED, AGENT_UNUSABLE -> outage.reason() + ". Sluice tries again every five minutes";
            case DOWN -> outage.reason() + ". Sluice keeps trying";
            case BAD_TICKET -> outage.reason();
        };
    }

    private Optional<String> onSpending(Site site) {
        return onPause()
                .or(() -> dayIsSpent(site)
                        ? Optional.of("the next day's budget, at " + tomorrow() + " (today's is spent: "
                                + world.jobs.spentToday(site, world.now()) + ")")
                        : Optional.empty());
    }

    private boolean dayIsSpent(Site site) {
        return site.project.policy().budget().endsDay(world.jobs.spentToday(site, world.now()));
    }

    Instant tomorrow() {
        return JobBook.midnightBefore(world.now()).plus(Duration.ofDays(1));
    }
}
