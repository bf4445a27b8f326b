package dev.sluice.lifecycle;

import static dev.sluice.workflow.Commenter.Timing.AFTER_THE_QUESTION;
import static dev.sluice.workflow.Commenter.Timing.EARLY;
import static dev.sluice.workflow.Commenter.Timing.IN_THIS_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Commenter;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Event.Commanded;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Questions on the card, and the orders that comments give. */
abstract class CommentCases {
    private static final String COMMIT = "0123abcd4567";

    private static Run comment(Run run, Command command, String text, boolean operator, Commenter.Timing timing) {
        return run.on(new Commanded(run.now, command, text, Optional.of(new Commenter("kim", operator, timing))));
    }

    private static Run asking(String question) {
        Run run = new Run().to(Step.DEVELOPING);
        return run.end(run.result(
                Answer.builder().verdict(Verdict.NEEDS_HUMAN).text(question).build()));
    }

    private static Run held() {
        Run run = new Run().to(Step.DEVELOPING);
        return run.end(run.done().head(COMMIT).addProtectedPaths(".github/workflows/ci.yml"));
    }

    @Test
    void aLongQuestionIsWholeOnTheCardAndCannotHideHowToAnswer() {
        String question = "Which one?\r\n<!-- aside\r\n```sql\r\n" + "select 1;\r\n".repeat(400) + "The last line";

        Run run = asking(question);

        assertThat(run.last(AskOnCard.class).text())
                .contains("> Which one?\n", "> ```sql\n", "> The last line\n\nTo answer", "`/sluice reply TEXT`")
                .doesNotContain("<!--", "/sluice retry", "/sluice approve");
        assertThat(run.last(Ask.class).text()).hasSizeLessThan(1900);
        assertThat(run.last(Ask.class).detail()).endsWith("The last line");
    }

    @Test
    void aQuestionThatNoBoardWouldTakeIsCutBeforeTheWaysToAnswer() {
        assertThat(asking("😀".repeat(50_000)).last(AskOnCard.class).text())
                .hasSizeLessThan(41_000)
                .contains("😀…\n\nThe rest is too long", "`/sluice reply TEXT`");
    }

    @Test
    void aCommentFromBeforeTheQuestionAnswersNothing() {
        Run run = comment(asking("Which one?"), Command.REPLY, "an old answer", true, EARLY)
                .is(Step.NEEDS_HUMAN);
        assertThat(run.last(RefuseOrder.class).reason()).contains("latest question");

        comment(run, Command.REPLY, "the first", false, AFTER_THE_QUESTION).to(Step.DEVELOPING);

        assertThat(run.lastOrder().guidance()).containsExactly("the first");
    }

    @Test
    void anApprovalNeedsAnOperatorAndTheReportOfTheCommit() {
        Run run = held();
        assertThat(run.last(AskOnCard.class).text())
                .contains("`/sluice approve`, from an operator, lets commit " + COMMIT);

        comment(run, Command.APPROVE, "", false, AFTER_THE_QUESTION);
        comment(run, Command.APPROVE, "", true, EARLY);
        comment(run, Command.APPROVE, "", true, IN_THIS_STATE);
        comment(run, Command.APPROVE, "fedcba98", true, AFTER_THE_QUESTION);
        comment(run, Command.APPROVE, "0123", true, AFTER_THE_QUESTION);
        comment(run, Command.APPROVE, "if the tests pass", true, AFTER_THE_QUESTION);

        assertThat(run.all(RefuseOrder.class)).hasSize(6);
        assertThat(run.all(ApproveCommit.class)).isEmpty();
        assertThat(comment(run, Command.APPROVE, "", true, AFTER_THE_QUESTION).all(ApproveCommit.class))
                .containsExactly(new ApproveCommit(COMMIT));
    }

    @Test
    void aReplyThatOnlyApprovesAHeldCommitPaysForNoRun() {
        Run run = held();

        for (String words : List.of("I approve", "LGTM, go ahead! 👍", "Approved.", "+1")) {
            comment(run, Command.REPLY, words, true, AFTER_THE_QUESTION).is(Step.NEEDS_HUMAN);
        }

        assertThat(run.last(RefuseOrder.class).reason()).contains("`/sluice approve`");
        comment(run, Command.REPLY, "I don't approve: leave CI alone.", true, AFTER_THE_QUESTION)
                .is(Step.READY);
        comment(asking("Shall I?"), Command.REPLY, "Yes", false, AFTER_THE_QUESTION)
                .is(Step.READY);
    }

    @Test
    void anApprovalThatNamesTheCommitNeedsNoReport() {
        assertThat(comment(held(), Command.APPROVE, "0123ABC", true, IN_THIS_STATE)
                        .all(ApproveCommit.class))
                .containsExactly(new ApproveCommit(COMMIT));
    }
}
