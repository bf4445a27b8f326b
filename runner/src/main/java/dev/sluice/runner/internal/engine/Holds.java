package dev.sluice.runner.internal.engine;

import dev.sluice.lifecycle.LifecycleEffect.Merge;
import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.JobResult;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;

/** What keeps a whole project's work from starting: an operator's pause, the day's budget, or an agent that can't be used. */
final class Holds {
    private static final String PAUSED = "an operator to run sluice resume";

    private final World world;

    Holds(World world) {
        this.world = world;
    }

    /** What all of the project's queued tickets wait for. */
    Optional<String> onDispatch(Site site) {
        if (!site.project.enabled()) {
            return Optional.of("the project to be enabled");
        }
        return onSpending(site)
                .or(() -> world.outages.blocking(agentSubject(site)).map(Holds::describe))
                .or(() -> site.board.block().map(Holds::describe));
    }

    /** What an effect that was already decided waits for. */
    Optional<String> on(Site site, Effect effect) {
        if (effect instanceof StartJob start) {
            // A deploy that has gone out must be watched whatever the day has cost.
            return start.order().stage() == Stage.WATCH ? onPause() : onSpending(site);
        }
        return effect instanceof Merge ? onPause() : Optional.empty();
    }

    Optional<String> onPause() {
        return world.paused ? Optional.of(PAUSED) : Optional.empty();
    }

    void holdAgent(Site site, HoldAgent hold) {
        String subject = agentSubject(site);
        if (hold.until().isPresent()) {
            world.outages.note(
                    subject,
                    site.name(),
                    Kind.AGENT_QUOTA,
                    "the agent's quota is spent (" + hold.reason() + ")",
                    hold.until().get());
        } else {
            world.outages.note(
                    subject,
                    site.name(),
                    Kind.AGENT_UNUSABLE,
                    "the agent can't be used (" + hold.reason() + ")",
                    world.now().plus(Outages.PROBE));
        }
    }

    /** While the agent is unusable each dispatch is a probe, and holds the others back for another while. */
    void dispatched(Site site) {
        unusableAgent(site)
                .ifPresent(outage -> world.outages.extend(outage, world.now().plus(Outages.PROBE)));
    }

    /** A job that started after the agent failed, and got a verdict, proves that it works again. */
    void jobEnded(Site site, JobRow job, JobResult result) {
        if (job.stage() != Stage.WATCH
                && result.answer().flatMap(Answer::verdict).isPresent()) {
            unusableAgent(site)
                    .filter(outage -> job.startedAt().isAfter(outage.since())
                            || outage.since().isAfter(world.now()))
                    .ifPresent(outage -> world.outages.clear(outage.subject()));
        }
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

    private Optional<Outage> unusableAgent(Site site) {
        return world.outages.find(agentSubject(site)).filter(outage -> outage.kind() == Kind.AGENT_UNUSABLE);
    }

    /** Projects that run the same program with the same variables draw on one login. A digest, as arguments may be secret. */
    private static String agentSubject(Site site) {
        AgentProgram program = site.project.agentProgram();
        String identity = program.type().name() + program.command() + program.env();
        return site.project.agent().isPresent()
                ? "agent of " + site.name()
                : "agent " + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8));
    }
}
