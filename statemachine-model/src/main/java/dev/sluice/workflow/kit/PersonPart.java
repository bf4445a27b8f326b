package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Escalation;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Asking a person: for help when the ticket can't go on, or for an approval.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class PersonPart<S extends Enum<S>, F extends TicketFacts<F>> {
    /** The states that only a person can end, besides those of failed and parked tickets. */
    final Set<S> awaited = new HashSet<>();

    private final WorkflowBuilder<S, F> w;

    PersonPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /**
     * All that most workflows need: a ticket that fails or is stopped waits in this state. A person is asked on the card and in the chat,
     * and the reply starts it again, as guidance.
     */
    public void ask(S stuck) {
        w.failsTo(stuck, (facts, cause) -> facts, List.of());
        askOnFailure(PushPart.dropWorktree(), QueuePart::restart, TicketFacts::pushRefused);
        stop(w.statesIn(Phase.QUEUED, Phase.WORKING, Phase.AWAITING));
    }

    /**
     * Asks a person whenever a ticket enters the state that {@code failsTo} named.
     *
     * @param requeue leaves the facts with which a reply starts the ticket again
     * @param repeatable whether the workflow has a row for {@code sluice retry}
     */
    public void askOnFailure(Emit<F, Object, Effect> dropWorktree, UnaryOperator<F> requeue, Predicate<F> repeatable) {
        S stuck = w.deadEnd().state();
        Function<F, String> waysOut = facts -> "A reply, in the chat or with `sluice reply`, starts a new run with your words as guidance."
            + (repeatable.test(facts) ? " `sluice retry` repeats only the step that was held." : "") + PushPart.wayThrough(facts);
        w.require(w.meaning(stuck).column() != Column.UNMAPPED, stuck + " needs a column, in which people see that they are needed");
        w.onEntry(stuck).emit(dropWorktree, CardPart.move(w.meaning(stuck).column()), askOnCard(waysOut), askInChat(waysOut));
        w.row("question posted", stuck).on(Asked.class).when(Guard.of("for the open escalation", (facts, asked) -> isOpen(facts, asked.escalation())))
            .stay().update(PersonPart::posted);
        w.row("reply in chat", stuck).on(Replied.class).when(Guard.of("answers the open escalation", PersonPart::answers))
            .moveTo(w.initial).update((facts, replied) -> guided(requeue.apply(facts), replied.reply().text()));
        w.row("reply", stuck).on(Command.REPLY)
            .moveTo(w.initial).update((facts, order) -> guided(requeue.apply(facts), order.text()));
    }

    /** Lets {@code sluice stop} end the work in these states. */
    public void stop(Set<S> from) {
        w.row("stop", from).on(Command.STOP)
            .fails("An operator stopped the run.");
    }

    /**
     * The ticket waits in this state for {@code sluice approve}, which counts as the head's review. {@code sluice revise} sends it back
     * with guidance and a new budget.
     */
    public void approval(S waiting, S approved, S sentBack) {
        String ways = "`sluice diff` shows the change. `sluice approve` lets it go on, and `sluice revise` sends it back with your words.";
        awaitedIn(waiting);
        w.onEntry(waiting).emit(CardPart.comment(facts -> Prose.paragraphs("This needs your approval.", facts.summary(), ways)),
            alert((facts, cause) -> "needs your approval. " + ways));
        w.row("approved", waiting).on(Command.APPROVE)
            .to(approved).update((facts, order) -> facts.withApproved(facts.head()).withEdited(false));
        w.row("changes requested", waiting).on(Command.REVISE)
            .to(sentBack).update((facts, order) -> guided(QueuePart.restart(facts), order.text()).withRunStartedAt(facts.runStartedAt()));
    }
    // spotless:on

    /** Says that only a person moves a ticket on from this state, so that a long wait there is no stall. */
    public void awaitedIn(S state) {
        w.require(
                w.meaning(state).phase() == Phase.AWAITING,
                state + " waits for a person, so its phase must be AWAITING");
        awaited.add(state);
    }

    /** Tells a person, in the chats. The text follows the ticket's key. */
    public static <F, E> Emit<F, E, Effect> alert(BiFunction<F, E, String> text) {
        return Emit.of("alert", (facts, cause) -> new Alert(text.apply(facts, cause)));
    }

    static boolean isOpen(TicketFacts<?> facts, int escalation) {
        return facts.escalation().filter(open -> open.number() == escalation).isPresent();
    }

    private Emit<F, Object, Effect> askOnCard(Function<F, String> waysOut) {
        return Emit.onFacts("comment", facts -> {
            Setback setback = facts.setback().orElseThrow();
            return new CommentOnCard(
                    "Sluice needs a person. " + PushPart.inert(facts, setback.reason()) + "\n\n" + waysOut.apply(facts),
                    setback.detail().isBlank() ? "" : Prose.verbatim(setback.detail()));
        });
    }

    /** Moves are numbered and each escalation makes one, so that number names the escalation. */
    private Emit<F, Object, Effect> askInChat(Function<F, String> waysOut) {
        return Emit.noted(
                "ask",
                (facts, cause) -> facts.withEscalation(
                        Optional.of(new Escalation(facts.card().moves(), List.of()))),
                (facts, cause) -> {
                    Setback setback = facts.setback().orElseThrow();
                    return new Ask(
                            facts.card().moves(),
                            "needs a person. " + setback.reason() + "\n" + waysOut.apply(facts),
                            setback.detail());
                });
    }

    private static boolean answers(TicketFacts<?> facts, Replied replied) {
        return facts.escalation()
                .filter(open -> open.questions().contains(replied.reply().question()))
                .isPresent();
    }

    private static <F extends TicketFacts<F>> F posted(F facts, Asked asked) {
        List<String> questions = Stream.concat(
                        facts.escalation().orElseThrow().questions().stream(), asked.questions().stream())
                .toList();
        return facts.withEscalation(Optional.of(new Escalation(asked.escalation(), questions)));
    }

    private F guided(F facts, String words) {
        return words.isBlank() ? facts : facts.withGuidance(QueuePart.plus(facts.guidance(), words.strip()));
    }
}
