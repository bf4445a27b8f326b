package dev.sluice.workflow.kit;

import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The words in which a person is asked: what happened, the question, and how to answer in that place. */
final class Questions {
    /** Boards cut a comment at 60,000 characters, and the ways to answer must come before that. */
    private static final int LONGEST_ON_CARD = 40_000;

    private static final int LONGEST_IN_CHAT = 1500;

    private Questions() {}

    static AskOnCard onCard(TicketFacts<?> facts, String lead, boolean repeatable) {
        Setback setback = facts.setback().orElseThrow();
        List<String> ways = new ArrayList<>();
        ways.add("`/sluice reply TEXT` starts the ticket again, with your words as guidance.");
        if (repeatable) {
            ways.add("`/sluice retry` " + retry(facts));
        }
        facts.barred()
                .filter(barred -> barred.approvable())
                .ifPresent(barred -> ways.add("`/sluice approve`, from an operator, lets commit " + barred.commit()
                        + " through as it is. `sluice diff` shows the change."));
        String unapprovable =
                facts.barred().filter(barred -> !barred.approvable()).isPresent() ? PushPart.wayThrough(facts) : "";
        return new AskOnCard(
                number(facts),
                Prose.paragraphs(lead + " " + contained(facts, setback.reason()), unapprovable, list(ways)),
                setback.detail().isBlank() ? "" : Prose.verbatim(setback.detail()));
    }

    static AskOnCard approvalOnCard(TicketFacts<?> facts) {
        String commit = CommentRules.heldCommit(facts).map(id -> "commit " + id).orElse("it");
        return new AskOnCard(
                number(facts),
                Prose.paragraphs(
                        contained(facts, "This needs your approval.\n\n" + facts.summary()),
                        list(List.of(
                                "`/sluice approve`, from an operator, lets " + commit
                                        + " go on. `sluice diff` shows the change.",
                                "`/sluice revise TEXT` sends it back with your words."))),
                "");
    }

    /** A chat takes short messages, so a long question is given whole only after the ways to answer. */
    static Ask inChat(TicketFacts<?> facts, boolean repeatable) {
        Setback setback = facts.setback().orElseThrow();
        boolean isLong = setback.reason().length() > LONGEST_IN_CHAT;
        return new Ask(
                number(facts),
                "needs a person. " + (isLong ? Prose.line(setback.reason(), LONGEST_IN_CHAT) : setback.reason())
                        + "\nA reply, in the chat or with `sluice reply`, starts a new run with your words as guidance."
                        + (repeatable ? " `sluice retry` " + retry(facts) : "")
                        + PushPart.wayThrough(facts),
                isLong ? setback.inFull() : setback.detail());
    }

    /** {@code how} is the way to approve in the place where the reply was given. */
    static String yesIsNoApproval(String how) {
        return "A reply would pay for a new run, and the commit would be held again. To let it through, " + how
                + ". To have it changed, say how.";
    }

    private static String retry(TicketFacts<?> facts) {
        return facts.jobFailed()
                ? "runs the job that failed again, and keeps finished work."
                : "repeats only the step that was held.";
    }

    private static int number(TicketFacts<?> facts) {
        return facts.escalation().orElseThrow().number();
    }

    private static String list(List<String> ways) {
        return "To answer, comment here:\n\n- " + String.join("\n- ", ways);
    }

    /** The lines after the first are quoted, so that an unclosed code fence or HTML comment can't hide what follows. */
    private static String contained(TicketFacts<?> facts, String text) {
        List<String> lines = Proposals.inert(facts, text)
                .replace("<!--", "<! --")
                .strip()
                .lines()
                .toList();
        String rest = lines.stream()
                .skip(1)
                .dropWhile(String::isBlank)
                .map(line -> ("> " + line).stripTrailing())
                .collect(Collectors.joining("\n"));
        String whole = Prose.paragraphs(lines.isEmpty() ? "" : lines.get(0), rest);
        return whole.length() <= LONGEST_ON_CARD
                ? whole
                : whole.substring(0, whole.offsetByCodePoints(0, whole.codePointCount(0, LONGEST_ON_CARD) - 1))
                        + "…\n\nThe rest is too long for a comment. `sluice logs` has it.";
    }
}
