package dev.sluice.testing;

import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.kit.PlainFacts;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Map;
import java.util.function.Consumer;

/** A third workflow, which shares no state's name with the bundled ones: a card waits for a person's approval. */
public final class SignOff {
    public enum State {
        INBOX,
        SIGNING,
        SHIPPED,
        SHELVED,
        STUCK
    }

    /** The same states after an edit that renamed one. */
    public enum Edited {
        INBOX,
        Proofing,
        SHIPPED,
        SHELVED,
        STUCK
    }

    /** The same states, and one in which an agent looks at the card first. */
    public enum Sorted {
        INBOX,
        SIGNING,
        SHIPPED,
        SHELVED,
        STUCK,
        SORTING
    }

    private SignOff() {}

    public static Workflow<Sorted, ?> named(Policy policy, String name, Task task) {
        return of(policy, name, Sorted.values(), w -> {
            w.tasks.run(Map.of(Sorted.SORTING, task));
            w.tasks.on(Verdict.PROCEED, "sorted", Sorted.SORTING).to(Sorted.SIGNING);
        });
    }

    public static Workflow<State, ?> named(Policy policy, String name) {
        return of(policy, name, State.values());
    }

    public static <S extends Enum<S>> Workflow<S, ?> of(Policy policy, String name, S[] states) {
        return of(policy, name, states, w -> {});
    }

    public static <S extends Enum<S>> Workflow<S, ?> of(
            Policy policy, String name, S[] states, Consumer<WorkflowBuilder<S, PlainFacts>> more) {
        S signing = states[1];
        var w = WorkflowBuilder.of(name, states[0], policy);
        w.state(states[0], Phase.QUEUED, Column.READY, "");
        w.state(signing, Phase.AWAITING, Column.IN_REVIEW, "a person's approval");
        w.state(states[2], Phase.FINISHED, Column.DONE, "");
        w.state(states[3], Phase.RELEASED, Column.UNMAPPED, "a person to move the card to Drafts");
        w.state(states[4], Phase.FAILED, Column.IN_REVIEW, "a person's reply");
        if (states.length > 5) {
            w.state(states[5], Phase.WORKING, Column.READY, "the agent");
        }
        w.column(Column.READY, "Drafts");
        w.column(Column.IN_REVIEW, "To sign");
        w.column(Column.DONE, "Published");
        w.people.ask(states[4]);
        w.cards.follow(states[3]);
        w.queue.pickUp(states.length > 5 ? states[5] : signing);
        w.people.awaitedIn(signing);
        w.row("approved", signing).on(Command.APPROVE).to(states[2]);
        w.row("asked again", signing).on(Command.RETRY).to(signing);
        more.accept(w);
        return w.build();
    }
}
