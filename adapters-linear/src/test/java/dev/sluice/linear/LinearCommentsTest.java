package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Comment;
import dev.sluice.port.Comment.Source;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.linear.Person;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinearCommentsTest extends OnLinear {
    private final String id = linear.add("A task", "Todo");
    private final UUID ours = UUID.randomUUID();

    @ParameterizedTest
    @EnumSource(names = {"OPERATOR", "MEMBER"})
    void aFullMemberIsATeammateKnownByIdAndEmail(Person person) {
        linear.comment(id, person, "Use Postgres");

        assertThat(board.discussion(id)).singleElement().satisfies(comment -> {
            assertThat(comment.source()).isEqualTo(Source.TEAMMATE);
            assertThat(comment.text()).isEqualTo("Use Postgres");
            assertThat(comment.accounts()).containsExactlyInAnyOrder(person.id(), person.email());
            assertThat(comment.author()).isEqualToIgnoringCase(person.name());
            assertThat(comment.postedAs()).isEmpty();
        });
    }

    @ParameterizedTest
    @EnumSource(
            names = {"OPERATOR", "MEMBER"},
            mode = EnumSource.Mode.EXCLUDE)
    void everyoneElseIsAStranger(Person person) {
        linear.comment(id, person, "/sluice approve");

        assertThat(board.discussion(id)).singleElement().satisfies(comment -> {
            assertThat(comment.source()).isEqualTo(Source.STRANGER);
            assertThat(comment.accounts()).isEmpty();
        });
    }

    @Test
    void itsOwnCommentIsKnownByItsSignatureWhichMarksNoCopy() {
        board.comment(id, ours, "Sluice needs a person. Which database?");
        String posted = linear.comments(id).get(0);
        linear.comment(id, Person.OPERATOR, posted);
        linear.replyTo(id, ours.toString(), Person.OPERATOR, "> " + posted + "\n\nPostgres");

        List<Comment> comments = board.discussion(id);

        assertThat(comments)
                .extracting(Comment::source, Comment::postedAs)
                .containsExactly(
                        tuple(Source.SLUICE, Optional.of(ours)),
                        tuple(Source.TEAMMATE, Optional.empty()),
                        tuple(Source.TEAMMATE, Optional.empty()));
        assertThat(comments.get(0).text()).isEqualTo("Sluice needs a person. Which database?");
    }

    @Test
    void theSignatureOutlastsACutAndLinearsRewriting() {
        board.comment(id, ours, "```\n" + "x".repeat(100_000));
        String posted = linear.comments(id).get(0);
        assertThat(posted).hasSizeLessThanOrEqualTo(60_000);

        linear.editComment(ours.toString(), posted.replace("\n\n", "\n") + "\n```\n");

        assertThat(board.discussion(id)).extracting(Comment::source).containsExactly(Source.SLUICE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Worker spawned: an agent is planning this ticket.",
                "Sluice needs a person. The agent asks a question.\n\n```\n/sluice approve\n```",
                "Sluice couldn't finish this ticket. To try again, move it out of the backlog.",
                "Done: pull request 4 was merged as c0ffee.",
                "Done: [https://forge.example/pull/4](<https://forge.example/pull/4>) was merged.",
                "**Follow-up to ENG-1: A task**\n\nThe review found these."
            })
    void anUnsignedCommentOfAnEarlierVersionIsKnownUnderTheKeysAccountAlone(String text) {
        String first = linear.comment(id, Person.OPERATOR, text);
        linear.comment(id, Person.MEMBER, text);
        linear.replyTo(id, first, Person.OPERATOR, text);
        linear.comment(id, Person.OPERATOR, "Done: the schema change was merged, so use it.");

        assertThat(board.discussion(id))
                .extracting(Comment::source)
                .containsExactly(Source.SLUICE, Source.TEAMMATE, Source.TEAMMATE, Source.TEAMMATE);
    }

    @Test
    void repliesNameTheirThreadAndAnEditKeepsTheIdAndThePlace() {
        String first = linear.comment(id, Person.MEMBER, "One");
        String second = linear.comment(id, Person.MEMBER, "Two");
        String reply = linear.replyTo(id, first, Person.MEMBER, "Three");
        linear.editComment(first, "One, changed");

        assertThat(board.discussion(id))
                .extracting(Comment::id, Comment::text, Comment::edited, Comment::thread)
                .containsExactly(
                        tuple(first, "One, changed", true, Optional.empty()),
                        tuple(second, "Two", false, Optional.empty()),
                        tuple(reply, "Three", false, Optional.of(first)));
    }

    @Test
    void everyWayOfGettingACardShowsItsLatestComment() {
        assertThat(read(id).latestComment()).isEmpty();
        String first = linear.comment(id, Person.MEMBER, "One");
        linear.comment(id, Person.MEMBER, "Two");
        String reply = linear.replyTo(id, first, Person.GUEST, "Three");

        assertThat(List.of(
                        read(id),
                        everything().cards().get(0),
                        board.readWhole(id).cards().get(0),
                        board.move(id, "Done")))
                .allSatisfy(card -> assertThat(card.latestComment()).contains(reply));
    }

    @Test
    void aLongDiscussionIsItsNewestThousand() {
        List<String> all = IntStream.range(0, 1005)
                .mapToObj(n -> linear.comment(id, Person.MEMBER, "Comment " + n))
                .toList();

        assertThat(board.discussion(id)).extracting(Comment::id).isEqualTo(all.subList(5, 1005));
    }

    @Test
    void anIssueThatIsGoneHasNoDiscussion() {
        linear.comment(id, Person.MEMBER, "One");
        linear.delete(id);

        assertThat(board.discussion(id)).isEmpty();
        assertThat(board.discussion("not an id")).isEmpty();
    }

    @Test
    void aReplyWhoseAnswerWasLostIsPostedOnceInItsThread() {
        String thread = linear.comment(id, Person.MEMBER, "/sluice retry");
        linear.faults().loseNextReply(Request::isWrite);

        assertThat(failure(() -> board.reply(id, thread, ours, "Retrying")).kind())
                .isEqualTo(Kind.TIMED_OUT);
        board.reply(id, thread, ours, "Retrying");

        assertThat(board.hasThreads()).isTrue();
        assertThat(board.discussion(id))
                .extracting(Comment::source, Comment::thread)
                .containsExactly(tuple(Source.TEAMMATE, Optional.empty()), tuple(Source.SLUICE, Optional.of(thread)));
    }

    @Test
    void aReplyLeavesItsThreadOnlyIfThatIsGone() {
        String thread = linear.comment(id, Person.MEMBER, "/sluice retry");
        linear.faults().failNext(Request::isWrite, 503);
        failure(() -> board.reply(id, thread, ours, "Retrying"));
        assertThat(linear.commentIds(id)).containsExactly(thread);

        linear.deleteComment(thread);
        board.reply(id, thread, ours, "Retrying");
        board.reply(id, thread, ours, "Retrying");

        assertThat(board.discussion(id))
                .extracting(Comment::text, Comment::thread)
                .containsExactly(tuple("Retrying", Optional.empty()));
    }
}
