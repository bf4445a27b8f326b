package dev.sluice.testing;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.CardRules;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A third workflow, which shares no state's name with the bundled ones: a card waits for a person's approval. */
public final class SignOff<S extends Enum<S>> implements Workflow<S, PipelineFacts> {
    /** OPEN is the parent of SIGNING. */
    public enum State {
        INBOX,
        OPEN,
        SIGNING,
        SHIPPED,
        SHELVED
    }

    /** The same states after an edit that renamed one. */
    public enum Edited {
        INBOX,
        OPEN,
        Proofing,
        SHIPPED,
        SHELVED
    }

    private static final List<Phase> PHASES =
            List.of(Phase.QUEUED, Phase.AWAITING, Phase.AWAITING, Phase.FINISHED, Phase.RELEASED);

    private final Machine<S, PipelineFacts, Event, Effect> machine;

    private final List<Task> tasks;

    /** Picking a card up starts the tasks, whose answers make no difference. */
    public SignOff(String name, S[] states, Task... tasks) {
        this.tasks = List.of(tasks);
        S inbox = states[0];
        S open = states[1];
        S signing = states[2];
        List<S> leaves = List.of(inbox, signing, states[3], states[4]);
        // spotless:off
        var pickUp = Machine.<S, PipelineFacts, Event, Effect>builder(name, inbox)
                .nest(open, signing)
                .row("card seen").from(leaves).on(Event.CardSeen.class).when(CardRules.FRESH, CardRules.CHANGED)
                        .stay().update(CardRules::see)
                .row("card moved").from(leaves).on(Event.MoveDone.class).when(CardRules.currentMove(Event.MoveDone::move))
                        .stay().update(CardRules::moveDone)
                .row("pick up").from(List.of(inbox)).on(Event.Dispatch.class)
                        .to(open).emit(CardRules.move(Column.IN_REVIEW));
        for (Task task : tasks) {
            pickUp = pickUp.emit(Emit.of("start " + task.name(), (facts, dispatch) -> start(task, dispatch)));
        }
        machine = pickUp
                .row("approved").from(List.of(open)).on(Event.Commanded.class).when(says(Command.APPROVE))
                        .to(states[3]).emit(CardRules.move(Column.DONE))
                .row("asked again").from(List.of(signing)).on(Event.Commanded.class).when(says(Command.RETRY))
                        .to(open)
                .row("shelved").from(Group.of("unfinished", inbox, signing)).on(Event.Commanded.class).when(says(Command.STOP))
                        .to(states[4])
                .build();
        // spotless:on
    }

    public static SignOff<State> named(String name, Task... tasks) {
        return new SignOff<>(name, State.values(), tasks);
    }

    private Effect start(Task task, Event.Dispatch dispatch) {
        return new Effect.StartJob(JobOrder.builder()
                .number(tasks.indexOf(task) + 1)
                .stage(task.like())
                .task(task)
                .brief(dispatch.brief())
                .build());
    }

    @Override
    public Set<Stage> stages() {
        return tasks.stream().map(Task::like).collect(Collectors.toSet());
    }

    @Override
    public List<Task> tasks() {
        return tasks;
    }

    private static Guard<Object, Event.Commanded> says(Command command) {
        return Guard.of("says " + command, (facts, order) -> order.command() == command);
    }

    @Override
    public Machine<S, PipelineFacts, Event, Effect> machine() {
        return machine;
    }

    @Override
    public PipelineFacts initialFacts() {
        return PipelineFacts.initial();
    }

    @Override
    public Class<PipelineFacts> factsType() {
        return PipelineFacts.class;
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.READY, Column.IN_REVIEW, Column.DONE);
    }

    @Override
    public String columnName(Column column) {
        return column == Column.READY ? "Drafts" : column == Column.IN_REVIEW ? "To sign" : "Published";
    }

    @Override
    public Column startColumn() {
        return Column.READY;
    }

    @Override
    public boolean admits(Column column) {
        return column == Column.READY;
    }

    @Override
    public Phase phase(S state, PipelineFacts facts) {
        return PHASES.get(List.of(state.getDeclaringClass().getEnumConstants()).indexOf(state));
    }

    @Override
    public boolean waitsForPerson(S state, PipelineFacts facts) {
        return phase(state, facts) != Phase.QUEUED;
    }

    @Override
    public Optional<Instant> wakeAt(S state, PipelineFacts facts) {
        return Optional.empty();
    }

    @Override
    public boolean wants(PipelineFacts facts, Effect effect) {
        return CardRules.wants(facts.card(), effect);
    }

    @Override
    public Optional<Effect> polledRead(S state, PipelineFacts facts) {
        return Optional.empty();
    }

    @Override
    public Optional<String> waitingFor(S state, PipelineFacts facts, Instant now) {
        return Optional.of("a person's approval").filter(any -> phase(state, facts) == Phase.AWAITING);
    }

    @Override
    public Optional<String> objectionToMerge(S state, PipelineFacts facts, String head) {
        return Optional.of("nothing is ever reviewed");
    }
}
