package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Event.CardEdited;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.JobBriefed;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Edits of a ticket's text while Sluice works on it. A verdict holds for the text that its reviewer was given.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class EditPart<S extends Enum<S>, F extends TicketFacts<F>> {
    public static final String OLDER_TEXT = "the ticket's text has changed since the review";

    public static final Guard<TicketFacts<?>, Object> EDITED =
            Guard.onFacts("text is newer than the review", TicketFacts::edited);

    /** Why the ticket stopped. This quotes none of the edit, since the next agent reads it even if the edit is undone. */
    private static final String STRANGER =
            "Someone without write access edited the ticket after it was queued. Read the edit, which is in a comment on the"
                    + " card, before you start the ticket again.";

    private static final int LONGEST_EDIT = 20_000;

    static final Guard<TicketFacts<?>, Object> FIRST_LENS =
            Guard.onFacts("first lens", facts -> facts.lensesDone() == 0);

    private static final Guard<TicketFacts<?>, JobBriefed> JOB_HAS_THE_TEXT = Guard.of(
            "current job has the latest text",
            (facts, briefed) -> facts.job() == briefed.job() && !asksForOtherWork(facts, briefed.brief()));

    private final WorkflowBuilder<S, F> w;

    EditPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /**
     * Takes in a teammate's edit, and fails the ticket on a stranger's.
     *
     * @param outdated is applied if the new text asks for other work
     */
    public void take(Set<S> teammates, Set<S> strangers, UnaryOperator<F> outdated) {
        BiFunction<F, Brief, F> take = (facts, brief) ->
                (asksForOtherWork(facts, brief) ? outdated.apply(facts.withEdited(true)) : facts).withBrief(Optional.of(brief));
        w.row("text edited", teammates).on(CardEdited.class)
            .stay().update((facts, edited) -> take.apply(facts, edited.brief()));
        // A person who starts the ticket again has been shown the text, and accepts it.
        w.row("edited by a stranger", strangers).on(EditedByStranger.class)
            .fails(STRANGER).update((facts, edit) -> edit.brief().map(brief -> take.apply(facts, brief)).orElse(facts)).emit(showEdit());
    }

    /** An edit needs no further review if the round's first reviewer was launched with it. */
    public void noteBriefing(Set<S> reviewing) {
        w.row("reviewer has the new text", reviewing).on(JobBriefed.class).when(EDITED, FIRST_LENS, JOB_HAS_THE_TEXT)
            .stay().update((facts, briefed) -> facts.withEdited(false));
    }
    // spotless:on

    void follow() {
        take(
                w.statesThat(state -> state.phase() != Phase.FINISHED),
                w.statesIn(Phase.QUEUED, Phase.WORKING, Phase.AWAITING),
                facts -> facts.withApproved(Optional.empty()));
    }

    private static boolean asksForOtherWork(TicketFacts<?> facts, Brief brief) {
        return facts.brief().filter(known -> !known.asksTheSameAs(brief)).isPresent();
    }

    /** The edit is shown as source, since Markdown can hide text from people that an agent would read. */
    private Emit<F, EditedByStranger, Effect> showEdit() {
        return Emit.of("show the edit", (facts, edit) -> {
            String who = edit.author()
                    .map(name -> " (`" + Prose.line(name, 100).replace('`', '\'') + "`)")
                    .orElse("");
            String what = edit.brief().map(now -> describe(edit.before(), now)).orElse("Read the card.");
            return new CommentOnCard(
                    "Someone without write access" + who + " edited this ticket. No agent has seen the edit. " + what,
                    "");
        });
    }

    private static String describe(Optional<Brief> before, Brief now) {
        List<String> newer = lines(now);
        String shown = before.map(EditPart::lines)
                .map(older -> Stream.concat(lacking(older, newer, "- "), lacking(newer, older, "+ "))
                        .collect(Collectors.joining("\n")))
                .orElse("");
        String lead = shown.isEmpty() ? "The text is now:" : "These lines were removed (-) and added (+):";
        String text = shown.isEmpty() ? String.join("\n", newer) : shown;
        return lead + "\n\n" + Prose.verbatim(text.substring(0, Math.min(text.length(), LONGEST_EDIT)))
                + (text.length() > LONGEST_EDIT ? "\n\nThe rest is too long to show: read the issue's source." : "");
    }

    private static List<String> lines(Brief brief) {
        return (brief.title() + "\n" + brief.body()).lines().toList();
    }

    private static Stream<String> lacking(List<String> lines, List<String> others, String sign) {
        Set<String> known = Set.copyOf(others);
        return lines.stream().filter(line -> !known.contains(line)).map(line -> sign + line);
    }
}
