package dev.sluice.runner.simulation;

import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.runner.Project;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.JobRecords;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** One project: its settings, its tickets and its simulated services, all chosen by the seed. */
final class Team {
    static final String OPERATOR = "operator";

    private static final int TICKETS = 10;

    final String name;
    final WorkflowType type;
    final Policy policy;
    final Workflow<?, ?> workflow;
    final int slots;
    final boolean wantsBranchesUpToDate;
    final boolean hasQueue;
    final boolean hasGate;

    /** Whether the forge merges only into the commit of the base that it is given. */
    final boolean pinsBase;

    /** Whether each pull request needs an approval, which any push dismisses. */
    final boolean dismissesApprovals;

    final Base base;
    final SimulatedCi ci;
    final SimulatedQueue queue;
    final SimulatedGate gate;
    final List<Item> items = new ArrayList<>();
    final SimulatedBoard board;
    final SimulatedRepository repository;
    final SimulatedForge forge;
    final SimulatedJobs jobs;
    final SimulatedChat chat;

    private final Scene scene;

    Team(Scene scene, WorkflowType type) {
        this.scene = scene;
        Dice dice = scene.dice;
        this.type = type;
        this.name = type.name().toLowerCase(Locale.ROOT);
        this.policy = policy(dice);
        this.workflow = isPipeline() ? Pipeline.workflow(policy) : Lifecycle.workflow(policy);
        this.slots = dice.between(1, 4);
        this.hasQueue = !isPipeline() && dice.chance(0.35);
        this.wantsBranchesUpToDate = !hasQueue && dice.chance(0.2);
        this.hasGate = !isPipeline() && dice.chance(0.25);
        this.pinsBase = dice.chance(0.5);
        this.dismissesApprovals = dice.chance(0.15);
        this.base = new Base(scene, this);
        this.ci = new SimulatedCi(scene, this);
        this.queue = new SimulatedQueue(scene, this);
        this.gate = new SimulatedGate(scene, this);
        this.board = new SimulatedBoard(scene, this);
        this.repository = new SimulatedRepository(scene, this);
        this.forge = new SimulatedForge(scene, this);
        this.jobs = new SimulatedJobs(scene, this);
        this.chat = new SimulatedChat(scene, this);
        for (int number = 0; number < TICKETS; number++) {
            add(scene, (isPipeline() ? "P-" : "L-") + number);
        }
        if (dice.chance(0.15)) {
            items.get(TICKETS - 1).blockers.add(0, items.get(TICKETS - 2));
            items.get(TICKETS - 2).blockers.add(0, items.get(TICKETS - 1));
        }
    }

    private Policy policy(Dice dice) {
        Budget.Builder budget = Budget.builder();
        if (dice.chance(0.1)) {
            budget.tokensPerDay(SimulatedAgent.TOKENS_PER_CALL * dice.between(10, 30));
        }
        if (dice.chance(0.3)) {
            // A run with no setback must fit.
            budget.tokensPerTicket(
                    SimulatedAgent.TOKENS_PER_CALL * (isPipeline() ? dice.between(2, 5) : dice.between(7, 10)));
        }
        return Policy.builder()
                .maxRounds(dice.between(1, 3))
                .maxRetries(dice.between(0, 3))
                .obeyHumanMoves(dice.chance(0.3) && isPipeline())
                .watchDeploys(dice.chance(0.6))
                .waitForDeploy(dice.chance(0.5) || isPipeline())
                .upToDate(dice.chance(0.85))
                .requiredChecks(
                        Optional.of(List.of(SimulatedCi.BUILD)).filter(names -> dice.chance(0.6) && !isPipeline()))
                .budget(budget.build())
                .build();
    }

    private void add(Scene scene, String key) {
        Dice dice = scene.dice;
        Item item = new Item(scene, this, key, dice.chance(0.9) ? workflow.startColumn() : dice.pick(columns()));
        if (dice.chance(0.2)) {
            item.flaw = dice.pick(List.of(Item.Flaw.values()));
        }
        items.stream().filter(earlier -> dice.chance(0.08)).forEach(item.blockers::add);
        items.stream().filter(earlier -> dice.chance(0.05)).forEach(rival -> {
            item.rivals.add(rival);
            rival.rivals.add(item);
        });
        items.add(item);
    }

    boolean isPipeline() {
        return type == WorkflowType.PIPELINE;
    }

    /** The workflow's, and one that it has no use for. */
    List<Column> columns() {
        return Stream.concat(workflow.columns().stream(), Stream.of(Column.UNMAPPED))
                .toList();
    }

    /** By key or branch: both end in the item's number. */
    Item item(String name) {
        return items.get(Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)));
    }

    ProjectServices services(Path notes) {
        Project project = Project.builder()
                .addOperators(OPERATOR)
                .name(name)
                .repo("simulated")
                .workflow(type)
                .slots(slots)
                .policy(policy)
                .board(board)
                .forge(forge)
                .addChats(chat)
                .mergeGates(hasGate && !isPipeline() ? List.of(gate) : List.of())
                .build();
        return new ProjectServices(
                project,
                workflow,
                notes,
                board,
                forge,
                repository,
                offTheLoop(Jobs.class, jobs),
                offTheLoop(JobRecords.class, new JobRecords() {}),
                Capacity.UNLIMITED,
                ProjectServices.LocalChecks.NONE);
    }

    /** Any call about a job may block, so none may be made during a turn. */
    private <T> T offTheLoop(Class<T> port, T part) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                    scene.require(
                            !scene.turning,
                            Property.NO_FAULT_IN_SLUICE,
                            "host",
                            "the engine's thread called " + method);
                    try {
                        return method.invoke(part, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
