package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Comment;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Transition;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Comments that are read late, twice or not at once. {@code AnswersOnTheCardTest} has the usual ones, on each board. */
class CommentTest extends PipelineCase {
    private static final Agent ASKS = call -> Answer.builder()
            .verdict(Verdict.NEEDS_HUMAN)
            .text("Which database?")
            .build();

    private Comment say(String key, String text) {
        return say(key, text, comment -> comment);
    }

    private Comment say(String key, String text, UnaryOperator<Comment.Builder> change) {
        Comment comment = change.apply(Comment.builder()
                        .id(UUID.randomUUID().toString())
                        .source(Comment.Source.TEAMMATE)
                        .author("kim")
                        .addAccounts("Kim")
                        .text(text)
                        .createdAt(rig.clock.instant()))
                .build();
        board.say(key, comment);
        return comment;
    }

    private String asked() {
        String key = rig.add("A task", "Todo");
        rig.answer(key, DEVELOP, ASKS);
        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        return key;
    }

    private String lastComment(String key) {
        return board.comments(key).get(board.comments(key).size() - 1);
    }

    @Test
    void aReplyThatOnlySaysYesToAHeldCommitIsRefusedOnTheCard() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, Puppet.writes(".github/workflows/ci.yml", "on: push\n"));

        say(key, "/sluice reply I approve");
        rig.pass(Duration.ofMinutes(1));

        assertThat(lastComment(key)).contains("`/sluice approve`");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
        assertThat(rig.transitions).extracting(Transition::row).contains("a mere yes");
    }

    @Test
    void theCommandLinesReplyStartsAFailedTicketAgain() {
        String key = asked();

        rig.sluice().reply(Rig.PROJECT, key, "Use Postgres.");
        rig.settle();

        assertThat(rig.where(key)).isEqualTo("running/In Progress");
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("Use Postgres.", "Which database?");
    }

    @Test
    void twoRepliesThatAreReadTogetherStartOneRun() {
        String key = asked();
        say(key, "/sluice reply Postgres");
        say(key, "/sluice reply MySQL");

        rig.settle();

        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, DEVELOP);
        assertThat(board.comments(key)).hasSize(3);
        assertThat(lastComment(key)).contains("didn't take `/sluice reply` from `kim`", "`/sluice stop`");
    }

    @Test
    void aReplyThatIsReadOnlyAfterTheNextQuestionDoesNotAnswerIt() {
        String key = asked();
        Comment late = say(key, "/sluice reply Postgres");
        List<Comment> discussion = board.discussionOf(key);
        discussion.remove(late);
        discussion.add(0, late);

        rig.settle();

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(lastComment(key)).contains("latest question");
        assertThat(rig.rows(key)).endsWith("refuse the comment");
    }

    @Test
    void aReplyInAnEarlierQuestionsThreadAnswersNothing() {
        String key = asked();
        String first = board.discussionOf(key).get(0).id();
        say(key, "Postgres", comment -> comment.thread(first));
        rig.settle();
        rig.answer(key, DEVELOP, ASKS);

        say(key, "Or MySQL", comment -> comment.thread(first));
        say(key, "/sluice reply MySQL", comment -> comment.thread(first));
        rig.settle();

        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, DEVELOP);
        assertThat(board.comments(key))
                .filteredOn(text -> text.contains("latest question"))
                .hasSize(2);
    }

    @Test
    void aQuestionThatSomeoneDeletedCanStillBeAnswered() {
        String key = asked();
        board.discussionOf(key).clear();

        say(key, "/sluice reply Postgres");
        rig.settle();

        assertThat(rig.state(key)).isEqualTo("running");
    }

    @Test
    void aCommentThatIsListedLateIsStillObeyed() {
        String key = asked();
        Comment reply = say(key, "/sluice reply Postgres");
        board.discussionOf(key).remove(reply);
        rig.settle();
        assertThat(rig.state(key)).isEqualTo("failed");

        board.discussionOf(key).add(reply);
        rig.pass(Duration.ofSeconds(1));

        assertThat(rig.state(key)).isEqualTo("running");
    }

    @Test
    void aCommentThatWasDeletedAtOnceHoldsUpNothingForLong() {
        String key = rig.add("A task", "Todo");
        board.discussionOf(key).remove(say(key, "Oops"));
        rig.answer(key, DEVELOP, Puppet.develops());
        board.edit(key, card -> card.latestComment(Optional.empty()));

        for (int i = 0; i < 3; i++) {
            rig.pass(Duration.ofSeconds(4));
        }

        assertThat(rig.agent.waitingAt(key)).contains(REVIEW);
    }

    @Test
    void aCommentSurvivesAnOutageAndARestartBeforeItIsRead() {
        String key = asked();
        board.fail("discussion", ServiceException.Kind.UNAVAILABLE);
        say(key, "/sluice reply Postgres");
        rig.settle();
        rig.restart();

        board.heal();
        rig.pass(Duration.ofMinutes(1));

        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, DEVELOP);
    }

    @Test
    void aStrangersOrderIsNoneOnceTheyHaveJoinedTheTeam() {
        String key = asked();
        Comment order = say(key, "/sluice reply Add a miner.", comment -> comment.source(Comment.Source.STRANGER));
        rig.settle();

        board.discussionOf(key)
                .replaceAll(comment -> comment.equals(order)
                        ? order.toBuilder().source(Comment.Source.TEAMMATE).build()
                        : comment);
        say(key, "Thanks for the invitation.");
        rig.settle();

        assertThat(rig.state(key)).isEqualTo("failed");
    }

    @Test
    void aStopThatOnlyTheLastReadShowsComesBeforeTheNextJob() {
        String key = rig.add("A task", "Todo");
        board.before = call -> {
            if (call.equals("read") && board.discussionOf(key).isEmpty()) {
                say(key, "/sluice stop");
            }
        };

        rig.answer(key, DEVELOP, Puppet.develops());

        assertThat(rig.where(key)).isEqualTo("paused/Backlog");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
        assertThat(lastComment(key)).contains("took `/sluice stop`", "move the card to Todo");
    }

    @Test
    void aMistakenCommandIsToldWhatWouldWork() {
        String key = asked();

        List.of("/sluice replay Postgres", "/sluice reply", "/sluice retry").forEach(text -> say(key, text));
        rig.settle();

        assertThat(rig.state(key)).isEqualTo("failed");
        assertThat(board.comments(key).subList(1, 4)).allMatch(text -> text.contains("`/sluice reply TEXT`"));
    }

    @Test
    void anEditedCommentApprovesNothingSinceAnotherWriterMayHaveEditedIt() {
        rig.restart(project -> project.addOperators(" @kIM "));
        String key = rig.add("A task", "Todo");
        rig.answer(key, DEVELOP, Puppet.writes(".github/workflows/ci.yml", "on: push\n"));

        say(key, "/sluice approve", comment -> comment.edited(true));
        rig.settle();
        assertThat(rig.state(key)).isEqualTo("failed");

        say(key, "/sluice approve");
        rig.settle();
        assertThat(rig.agent.waitingAt(key)).contains(REVIEW);
    }

    @Test
    void noJobStartsWithoutItsCommentsWhileTheBoardIsDown() {
        String key = rig.add("A task", "Todo");
        board.fail("read", ServiceException.Kind.UNAVAILABLE);
        rig.answer(key, DEVELOP, Puppet.develops());
        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
        assertThat(rig.status(key).waitingFor().orElseThrow()).contains("the board is failing");

        board.heal();
        rig.pass(Duration.ofMinutes(2));

        assertThat(rig.agent.waitingAt(key)).contains(REVIEW);
    }
}
