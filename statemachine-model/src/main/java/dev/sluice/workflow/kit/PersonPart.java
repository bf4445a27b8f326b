package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Escalation;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Asking a person: for help when the ticket can't go on, or for an approval.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class PersonPart<S extends Enum<S>, F extends TicketFacts<F>> {
    /** Words that only say yes. */
    private static final Pattern ASSENT = Pattern.compile(
            "(?i)(?:(?:i|approved?|lgtm|looks good|to me|go ahead|ship|okay|ok|yes|fine|this|it|the change|please|thanks)\\b|\\+1|[^\\p{L}\\p{N}])++");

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
        askOnFailure(PushPart.dropWorktree(), QueuePart::restart, facts -> facts.pushRefused() || (facts.jobFailed() && facts.taskState().isPresent()));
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
        w.require(w.meaning(stuck).column() != Column.UNMAPPED, stuck + " needs a column, in which people see that they are needed");
        w.onEntry(stuck).emit(dropWorktree, CardPart.move(w.meaning(stuck).column()), askOnCard("Sluice needs a person.", repeatable),
            Emit.onFacts("ask", facts -> Questions.inChat(facts, repeatable.test(facts))));
        w.row("question posted", stuck).on(Asked.class).when(Guard.of("for the open escalation", (facts, asked) -> isOpen(facts, asked.escalation())))
            .stay().update(PersonPart::posted);
        w.row("a mere yes in chat", stuck).on(Replied.class).when(Guard.of("answers the open escalation", PersonPart::answers), onlySaysYes(replied -> replied.reply().text()))
            .stay().emit(alert((facts, replied) -> "the reply wasn't taken. " + Questions.yesIsNoApproval("run `sluice approve`")));
        w.row("reply in chat", stuck).on(Replied.class).when(Guard.of("answers the open escalation", PersonPart::answers))
            .moveTo(w.initial).update((facts, replied) -> guided(requeue.apply(facts), replied.reply().text()));
        restartOnReply(requeue);
    }

    /** Lets a reply, on the card or with {@code sluice reply}, start a failed ticket again from the facts that {@code requeue} leaves. */
    public void restartOnReply(UnaryOperator<F> requeue) {
        w.row("a mere yes", w.deadEnd().state()).on(Command.REPLY).when(onlySaysYes(Commanded::text))
            .stay().emit(Emit.of("refuse", (facts, order) -> new RefuseOrder(
                Questions.yesIsNoApproval(order.by().isPresent() ? "an operator comments `/sluice approve`" : "approve it"))));
        w.row("reply", w.deadEnd().state()).on(Command.REPLY)
            .moveTo(w.initial).update((facts, order) -> guided(requeue.apply(facts), order.text()));
    }

    /** Lets {@code sluice stop} end the work in these states. */
    public void stop(Set<S> from) {
        w.row("stop", from).on(Command.STOP)
            .fails((facts, order) -> Setback.of(order.by().isPresent() ? "A comment stopped the run." : "An operator stopped the run."));
    }

    /**
     * The ticket waits in this state for {@code sluice approve}, which counts as the head's review. {@code sluice revise} sends it back
     * with guidance and a new budget.
     */
    public void approval(S waiting, S approved, S sentBack) {
        String ways = "`sluice diff` shows the change. `sluice approve` lets it go on, and `sluice revise` sends it back with your words.";
        awaitedIn(waiting);
        w.onEntry(waiting).emit(escalate(Questions::approvalOnCard),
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

    /**
     * Opens an escalation, and says on the card what went wrong and how to answer there.
     *
     * @param repeatable whether the workflow has a row for {@code /sluice retry}
     */
    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> askOnCard(String lead, Predicate<F> repeatable) {
        return escalate(facts -> Questions.onCard(facts, lead, repeatable.test(facts)));
    }

    static boolean isOpen(TicketFacts<?> facts, int escalation) {
        return facts.escalation().filter(open -> open.number() == escalation).isPresent();
    }

    /** Opens an escalation. A move or a job comes before each, so their count names it. */
    private static <F extends TicketFacts<F>> Emit<F, Object, Effect> escalate(Function<F, Effect> question) {
        return Emit.noted(
                "ask on the card",
                (facts, cause) -> facts.withEscalation(
                        Optional.of(new Escalation(facts.card().moves() + facts.job(), List.of()))),
                (facts, cause) -> question.apply(facts));
    }

    private static <E> Guard<TicketFacts<?>, E> onlySaysYes(Function<E, String> words) {
        return Guard.of(
                "only says yes to a held commit",
                (facts, reply) ->
                        facts.barred().filter(BarredCommit::approvable).isPresent()
                                && ASSENT.matcher(words.apply(reply)).matches());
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
