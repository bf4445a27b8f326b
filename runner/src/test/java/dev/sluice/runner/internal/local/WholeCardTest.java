package dev.sluice.runner.internal.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Comment.Source;
import dev.sluice.port.Progress;
import dev.sluice.port.RelatedIssue;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.CardFile;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The local board's comments, parents and files. */
class WholeCardTest {
    private static final Clock STOPPED = Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC);

    @TempDir
    Path temp;

    private Database db;
    private SqliteBoard board;
    private Card card;

    @BeforeEach
    void open() {
        db = StateFolder.open(temp).connect();
        board = boardOf("shop");
        card = board.add(
                CardEdit.builder().title("Basket").body("The whole plan").build());
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aDiscussionTellsPeopleFromSluiceAndKeepsItsOrder() {
        UUID question = UUID.randomUUID();
        board.comment(card.id(), question, "Which colour?");
        Comment answer = board.commentAs(" Ada\n", " t-1 ", "\uFEFF/sluice reply red\r\nor blue", List.of());
        board.comment(card.id(), question, "Which colour?");
        board.commentAs("sluice", "T-1", "Which colour?", List.of());

        List<Comment> discussion = board.discussion(card.id());
        assertThat(discussion)
                .extracting(Comment::source, Comment::author, Comment::text, Comment::postedAs)
                .containsExactly(
                        tuple(Source.SLUICE, "Sluice", "Which colour?", Optional.of(question)),
                        tuple(Source.TEAMMATE, "Ada", "/sluice reply red\nor blue", Optional.empty()),
                        tuple(Source.TEAMMATE, "sluice (a person)", "Which colour?", Optional.empty()));
        assertThat(discussion).extracting(Comment::createdAt).isSorted().doesNotHaveDuplicates();
        assertThat(board.discussion("T-1")).isEqualTo(discussion).contains(answer);
        assertThat(board.card("T-1").latestComment()).contains(discussion.get(2).id());
        assertThat(board.comments("T-1")).containsExactly("Which colour?");
    }

    @Test
    void aCommentListsItsCardWithoutPassingForAMove() {
        board.add(CardEdit.titled("Another"));
        Optional<String> cursor = cursor();

        Comment comment = board.comment("T-1", "Make it red");

        assertThat(board.poll(cursor).cards())
                .containsExactly(card.toBuilder().latestComment(comment.id()).build());
        assertThat(board.poll(cursor()).cards()).isEmpty();
    }

    @Test
    void aParentIsListedWheneverItsSubIssuesChange() {
        board.add(CardEdit.titled("Another parent"));
        Optional<String> cursor = cursor();
        Card child = board.add(under("t-1").title("Part").build());
        assertThat(listedSince(cursor)).containsExactly("T-1", "T-3");

        cursor = cursor();
        board.move("T-3", "Done");
        assertThat(board.poll(cursor).cards().get(0).subIssues())
                .containsExactly(new Blocker(child.id(), "T-3", Progress.COMPLETED));

        cursor = cursor();
        board.edit("T-3", under("T-2").build());
        assertThat(listedSince(cursor)).containsExactly("T-1", "T-2", "T-3");
        assertThat(board.card("T-1")).isEqualTo(card);
        assertThat(board.parent("T-3")).map(Card::key).contains("T-2");

        cursor = cursor();
        board.edit("T-3", under("").build());
        assertThat(listedSince(cursor)).containsExactly("T-2", "T-3");
        assertThat(board.parent("T-3")).isEmpty();
    }

    @Test
    void noCardCanBeItsOwnAncestor() {
        board.add(under("T-1").title("Child").build());
        board.add(under("T-2").title("Grandchild").build());

        assertRefused(() -> board.edit("T-1", under("T-1").build()), "its own sub-issue");
        assertRefused(() -> board.edit("T-1", under("T-3").build()), "T-3 can't be the parent of T-1");
        assertRefused(() -> board.add(under("T-4").title("Itself").build()), "no card T-4");
    }

    @Test
    void aWholeReadHasEverythingAroundTheCard() {
        board.edit("T-1", attaching(file("plan.md")));
        board.comment("T-1", "", List.of(file("aside.txt")));
        board.add(CardEdit.builder().title("First").column("Done").build());
        Card middle =
                board.add(under("T-1").title("Middle").blockedBy(List.of("T-2")).build());
        board.add(under("T-3").title("Part").body("A detail").build());
        Comment comment = board.comment("T-3", "", List.of(file("log.txt")));
        board.edit("T-3", attaching(file("shot.png")));

        Background background = background(middle);

        assertThat(board.readWhole(middle.id()).cards()).containsExactly(board.card("T-3"));
        assertThat(background.comments()).containsExactly(comment);
        assertThat(comment.text()).isEqualTo("Attached: log.txt");
        assertThat(background.parent()).contains(new RelatedIssue("T-1", "Basket", "The whole plan", Progress.OPEN));
        assertThat(background.subIssues()).containsExactly(new RelatedIssue("T-4", "Part", "A detail", Progress.OPEN));
        assertThat(background.blockers()).containsExactly(new RelatedIssue("T-2", "First", "", Progress.COMPLETED));
        assertThat(background.attachments())
                .map(file -> new String(board.download(file, 99), UTF_8))
                .containsExactly("in shot.png", "in log.txt", "in plan.md");
        assertThat(background.omissions()).isEmpty();
        assertThat(board.readWhole("card:99").cards()).isEmpty();
    }

    @Test
    void aLongDiscussionLosesSluicesCommentsFirstAndSaysWhatElse() {
        IntStream.rangeClosed(1, Background.MOST_COMMENTS).forEach(i -> board.comment("T-1", "Note " + i));
        board.comment(card.id(), UUID.randomUUID(), "Started");
        assertThat(background(card).comments()).extracting(Comment::source).containsOnly(Source.TEAMMATE);
        assertThat(background(card).omissions()).isEmpty();

        board.comment("T-1", "Last");
        IntStream.range(0, Background.MOST_RELATED + 2)
                .forEach(i -> board.add(under("T-1").title("Part").build()));

        Background background = background(card);
        assertThat(background.comments())
                .extracting(Comment::text)
                .startsWith("Note 2")
                .endsWith("Last");
        assertThat(background.subIssues()).hasSize(Background.MOST_RELATED);
        assertThat(background.omissions()).containsExactly("1 older comment", "2 more sub-issues");
        assertThat(board.card("T-1").subIssues()).hasSize(Background.MOST_RELATED + 2);
    }

    @Test
    void aFileIsReplacedByNameAndCanBeRemoved() {
        board.edit("T-1", attaching(file("a")));
        Attachment first = board.attachments("T-1").get(0);
        byte[] largest = new byte[CardFile.MOST_BYTES];
        largest[1] = -1;

        board.edit("T-1", attaching(CardFile.of("a", largest)));

        Attachment second = board.attachments("T-1").get(0);
        assertThat(board.download(second, largest.length)).isEqualTo(largest);
        assertRejected(() -> board.download(second, largest.length - 1));
        assertRejected(() -> board.download(first, largest.length));
        assertRejected(() -> boardOf("blog").download(second, largest.length));
        assertRejected(() -> board.download(
                new Attachment("a", temp.resolve("sluice.db").toUri().toString()), 9));

        board.comment("T-1", "Again", List.of(file("a"), file("b")));
        board.edit("T-1", CardEdit.builder().addDetach("a").build());
        assertThat(board.attachments("T-1")).extracting(Attachment::name).containsExactly("b");
    }

    @Test
    void whatIsPastALimitIsRefusedAndChangesNothing() {
        List<CardFile> tooMany = IntStream.rangeClosed(0, CardFile.MOST_FILES)
                .mapToObj(i -> file("f" + i))
                .toList();
        board.edit(
                "T-1",
                CardEdit.builder().attach(tooMany.subList(1, tooMany.size())).build());
        board.edit("T-1", attaching(file("f1")));
        var before = board.readWhole(card.id());

        assertRefused(() -> board.edit("T-1", attaching(file("f0"))), "a card can have at most 10");
        assertRefused(() -> board.comment("T-1", "Look", tooMany), "a comment can have at most 10");
        assertRefused(() -> board.comment("T-1", "Look", List.of(file("a"), file("a"))), "two of the files");
        assertRefused(
                () -> board.edit("T-1", CardEdit.builder().addDetach("f1", "g").build()), "no attached file g");
        assertRefused(() -> CardFile.of("big", new byte[CardFile.MOST_BYTES + 1]), "10 MB");
        assertRefused(() -> file("n".repeat(256)), "255");
        assertRefused(() -> file("\0"), "needs a name");
        assertRefused(() -> board.comment("T-1", "\uFEFF \r\n"), "empty");
        assertRefused(() -> board.comment("T-1", "x".repeat((1 << 20) + 1)), "1 MB");
        assertRefused(() -> board.comment("T-9", "Hello"), "no card T-9");
        assertThat(board.readWhole(card.id())).isEqualTo(before);
    }

    private SqliteBoard boardOf(String project) {
        return new SqliteBoard(
                db, project, "https://example.com/" + project, List.of("Todo", "Done"), "Todo", "Done", STOPPED);
    }

    private Optional<String> cursor() {
        return board.poll(Optional.empty()).cursor();
    }

    private List<String> listedSince(Optional<String> cursor) {
        return board.poll(cursor).cards().stream().map(Card::key).toList();
    }

    private Background background(Card of) {
        return board.readWhole(of.id()).background().orElseThrow();
    }

    private static CardEdit.Builder under(String parent) {
        return CardEdit.builder().parent(parent);
    }

    private static CardEdit attaching(CardFile file) {
        return CardEdit.builder().addAttach(file).build();
    }

    private static CardFile file(String name) {
        return CardFile.of(name, ("in " + name).getBytes(UTF_8));
    }

    private static void assertRefused(ThrowingCallable call, String reason) {
        assertThatThrownBy(call).isInstanceOf(UsageException.class).hasMessageContaining(reason);
    }

    private static void assertRejected(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.kind()).isEqualTo(ServiceException.Kind.REJECTED));
    }
}
