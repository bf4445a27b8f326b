package dev.sluice.runner.simulation;

import dev.sluice.runner.Listener;
import dev.sluice.runner.Transition;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.engine.Engine.Mode;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.store.StateFolder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One seed's run: a storm of faults, then calm until all is at rest, the mending of a base that is still red, and for some seeds people who see every ticket through. */
final class Simulation implements Listener {
    private static final int SHORT_STORM_STEPS = 500;
    private static final int LONG_STORM_STEPS = 1500;
    private static final int MOST_CALM_STEPS = 10_000;
    private static final int MOST_ROUNDS_OF_HELP = 60;
    private static final int DEEPEST_OVERTAKING = 2;

    /** These go on a while longer, so that they meet the pull requests that the storm held back. */
    private static final Set<Fault> AFTER_THE_STORM =
            Set.of(Fault.RED_CI, Fault.FLAKY_CHECK, Fault.HANGING_CHECK, Fault.MOVING_BASE, Fault.RED_BASE);

    private static final int STEPS_AFTER_THE_STORM = 800;

    /** Longer than any timer, the wait for the next day's budget included. */
    private static final Duration QUIET = Duration.ofHours(26);

    private final Scene scene;
    private final Host host;
    private final People people;
    private final Set<String> states = new HashSet<>();
    private final Set<String> rows = new HashSet<>();
    private Item busy;
    private Instant lastDecision;
    private int depth;

    /** Whether people step in as Sluice acts. They do until all is first at rest. */
    private boolean peopleWatch;

    private Simulation(Scene scene, StateFolder folder, UnaryOperator<ProjectServices> rewire) {
        this.scene = scene;
        scene.teams.add(new Team(scene, WorkflowType.PIPELINE));
        scene.teams.add(new Team(scene, WorkflowType.LIFECYCLE));
        scene.boundary = this::atBoundary;
        List<ProjectServices> projects = scene.teams.stream()
                .map(team -> rewire.apply(team.services(folder.root())))
                .toList();
        this.host = new Host(
                scene,
                folder,
                new EngineSettings(
                        projects,
                        Duration.ofSeconds(30),
                        scene.maxWorkers,
                        scene.time,
                        List.of(this),
                        scene.dice::token));
        this.people = new People(scene, host);
        this.busy = scene.teams.get(0).items.get(0);
        this.lastDecision = scene.time.now();
    }

    /** {@code rewire} may put something between the engine and its parts. */
    static Outcome run(long seed, Set<Fault> faults, StateFolder folder, UnaryOperator<ProjectServices> rewire) {
        Scene scene = new Scene(seed, faults);
        Simulation simulation = new Simulation(scene, folder, rewire);
        try {
            simulation.run(seed % 4 == 0 ? LONG_STORM_STEPS : SHORT_STORM_STEPS);
        } catch (RuntimeException e) {
            StringWriter stack = new StringWriter();
            e.printStackTrace(new PrintWriter(stack));
            scene.require(false, Property.NO_FAULT_IN_SLUICE, "host", stack.toString());
        } finally {
            simulation.host.close();
        }
        return new Outcome(seed, scene.breach(), scene.trace, simulation.states, simulation.rows, scene.weather.struck);
    }

    private void run(int stormSteps) {
        if (scene.dice.chance(0.5)) {
            runUpToTheFirstMerge();
        }
        peopleWatch = scene.weather.has(Fault.MEDDLING);
        takeSteps(stormSteps);
        scene.weather.allow(AFTER_THE_STORM);
        takeSteps(STEPS_AFTER_THE_STORM);
        scene.stopFaults();
        settleAndAudit();
        peopleWatch = false;
        if (scene.teams.stream().anyMatch(team -> team.base.isRed())) {
            scene.items().forEach(people::losePatience);
            scene.teams.forEach(team -> team.base.recover());
            settleAndAudit();
        }
        if (isSound() && scene.dice.chance(0.1)) {
            seeEverythingThrough();
        }
    }

    private void takeSteps(int steps) {
        for (int step = 0; step < steps && isSound(); step++) {
            step(scene.dice.seconds(1, 30));
        }
    }

    /** Most storms would otherwise be over before any pull request is in line. */
    private void runUpToTheFirstMerge() {
        scene.weather.allow(Set.of());
        for (int step = 0; step < SHORT_STORM_STEPS && isSound() && !states.contains("lifecycle merge_ready"); step++) {
            step(scene.dice.seconds(1, 30));
        }
        scene.weather.allow(EnumSet.allOf(Fault.class));
    }

    private void settleAndAudit() {
        settle(QUIET);
        if (isSound()) {
            Audit.run(scene, host.outside);
        }
    }

    private void seeEverythingThrough() {
        scene.note("host", "gets help");
        for (Item item : scene.items().toList()) {
            item.flaw = Item.Flaw.NONE;
        }
        for (int round = 0;
                round < MOST_ROUNDS_OF_HELP
                        && isSound()
                        && unfinished().findAny().isPresent();
                round++) {
            unfinished().forEach(people::help);
            settle(round < MOST_ROUNDS_OF_HELP / 4 ? Duration.ofMinutes(10) : QUIET);
        }
        unfinished()
                .forEach(item -> scene.require(
                        false, Property.FINISHES_WITH_HELP, item.key, "it is still " + item.referee.state()));
    }

    private Stream<Item> unfinished() {
        return scene.items().filter(item -> !item.referee.isFinished() && canFinish(item, List.of()));
    }

    /** A deleted card, or a cycle, holds back all that waits for it. */
    private static boolean canFinish(Item item, List<Item> waiting) {
        List<Item> chain = Stream.concat(waiting.stream(), Stream.of(item)).toList();
        return item.referee.isFinished()
                || (item.presence() != Item.Presence.DELETED
                        && !waiting.contains(item)
                        && item.blockers.stream().allMatch(blocker -> canFinish(blocker, chain)));
    }

    /** Runs until nothing has been decided for this long. The quieter it is, the faster time passes. */
    private void settle(Duration quiet) {
        lastDecision = scene.time.now();
        for (int step = 0; isSound(); step++) {
            Duration silence = Duration.between(lastDecision, scene.time.now());
            if (silence.compareTo(quiet) > 0 && scene.time.hasNothingDue() && host.isIdle()) {
                return;
            }
            scene.require(step < MOST_CALM_STEPS, Property.COMES_TO_REST, busy.key, "the engine never stops working");
            step(Collections.min(List.of(silence.dividedBy(2).plusSeconds(30), QUIET)));
        }
    }

    private void step(Duration longestRest) {
        if (!host.isUp()) {
            scene.time.pass(scene.dice.seconds(0, scene.dice.chance(0.8) ? 3 : 600));
            host.start(scene.weather.strikes(Fault.MEDDLING) ? Mode.ORDERS_ONLY : Mode.FULL);
        }
        disturb();
        if (host.isUp() && !host.work()) {
            scene.time.idle(longestRest);
            host.wake();
        }
    }

    private void disturb() {
        // What is due at this very moment comes between two tasks.
        scene.time.pass(Duration.ZERO);
        Weather weather = scene.weather;
        if (weather.strikes(Fault.MEDDLING)) {
            people.meddle(busy);
        } else if (weather.strikes(Fault.EDIT)) {
            people.edit(busy);
        } else if (weather.strikes(Fault.RED_BASE)) {
            scene.dice.pick(scene.teams).base.goRed();
        } else if (scene.dice.chance(0.02) && weather.strikes(Fault.MOVING_BASE)) {
            busy.team.base.advance();
        } else if (weather.strikes(Fault.KILL)) {
            host.kill();
        } else if (weather.strikes(Fault.SHUTDOWN)) {
            host.windDown();
        } else if (weather.strikes(Fault.FULL_DISK)) {
            host.setDiskFull(true);
            scene.time.after(scene.dice.seconds(1, 120), () -> host.setDiskFull(false));
        } else if (weather.strikes(Fault.CLOCK_JUMP)) {
            Duration error = Duration.ofHours(scene.dice.pick(List.of(0, 1, 30, 24 * 365)))
                    .multipliedBy(scene.dice.chance(0.5) ? 1 : -1);
            scene.note("host", "has its clock off by " + error);
            scene.time.setClockError(error);
        }
    }

    /** A task is in the middle of a call. On real threads, the loop and other tasks would go on meanwhile. */
    private void atBoundary() {
        if (scene.weather.strikes(Fault.KILL)) {
            host.kill();
        }
        if (scene.weather.strikes(Fault.SLOW_CALL)) {
            scene.time.pass(scene.dice.seconds(1, 15));
            host.wake();
        }
        if (depth < DEEPEST_OVERTAKING && scene.weather.strikes(Fault.OVERTAKING)) {
            depth++;
            for (int steps = scene.dice.between(1, 4); steps > 0 && host.isUp(); steps--) {
                disturb();
                if (host.isUp()) {
                    host.work();
                }
            }
            depth--;
        }
        if (!host.isUp()) {
            throw new Host.Killed();
        }
    }

    private boolean isSound() {
        return scene.breach().isEmpty();
    }

    @Override
    public void onTransition(Transition transition) {
        Team team = scene.teams.stream()
                .filter(found -> found.name.equals(transition.project()))
                .findFirst()
                .orElseThrow();
        busy = team.item(transition.key());
        lastDecision = scene.time.now();
        rows.add(team.name + ": " + transition.row());
        states.add(team.name + " " + transition.toState());
        scene.note(
                busy.key,
                "    " + transition.fromState() + " > " + transition.toState() + " by '" + transition.row() + "' on "
                        + transition.detail() + " " + transition.effects());
        busy.referee.committed(transition);
        if (peopleWatch && !transition.fromState().equals(transition.toState())) {
            people.notice(busy);
        }
    }

    @Override
    public void onAlert(String project, String text) {
        scene.require(!text.contains("a fault in Sluice"), Property.NO_FAULT_IN_SLUICE, text.split(" ", 2)[0], text);
    }
}
