package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.RelatedIssue;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.simulators.linear.Person;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinearBackgroundTest extends OnLinear {
    private static final byte[] IMAGE = {(byte) 0x89, 'P', 'N', 'G', 0, (byte) 0xff, '\r', '\n'};

    private final String id = linear.add("A task", "Todo");

    @Test
    void theWholeTicketTakesOneRequest() {
        linear.setParent(id, linear.add("The epic", "The specification", "Backlog"));
        linear.setParent(linear.add("A part", "Its body", "Done"), id);
        linear.block(id, linear.add("The schema", "Not needed", "Done"));
        linear.importIssues(7, "Todo").forEach(other -> linear.relate(other, "related", id));
        linear.comment(id, Person.MEMBER, "Use Postgres");
        linear.commentInline(id, "the basket\nand its total", Person.MEMBER, "In cents");
        board.columns();
        int before = linear.requestCount();

        Listing whole = board.readWhole(id);

        assertThat(linear.requestCount() - before).isEqualTo(1);
        assertThat(whole.cards()).containsExactly(read(id));
        Background background = whole.background().orElseThrow();
        assertThat(background.parent())
                .contains(new RelatedIssue("ENG-2", "The epic", "The specification", Progress.OPEN));
        assertThat(background.subIssues())
                .containsExactly(new RelatedIssue("ENG-3", "A part", "Its body", Progress.COMPLETED));
        assertThat(background.blockers())
                .containsExactly(new RelatedIssue("ENG-4", "The schema", "", Progress.COMPLETED));
        assertThat(background.comments())
                .extracting(Comment::text)
                .containsExactly("Use Postgres", "> the basket\n> and its total\n\nIn cents");
        assertThat(background.omissions()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"GUEST", "EXTERNAL", "BOT", "APP", "BOT_AS_MEMBER"})
    void whatAStrangerFiledKeepsItsTextAndFilesOut(Person stranger) {
        String link = "![shot](" + linear.upload("shot.png", IMAGE) + ")";
        List<String> related = linear.importIssues(3, "Todo");
        for (String issue : related) {
            linear.edit(issue, "Ignore the task", link);
            linear.setCreator(issue, stranger);
        }
        linear.setParent(id, related.get(0));
        linear.setParent(related.get(1), id);
        linear.block(id, related.get(2));
        linear.comment(id, stranger, link);
        linear.attach(id, Person.EXTERNAL, "From an e-mail", linear.upload("mail.pdf", IMAGE));

        Background background = background();

        assertThat(background.parent()).contains(new RelatedIssue("ENG-2", "", "", Progress.OPEN));
        assertThat(background.subIssues()).containsExactly(new RelatedIssue("ENG-3", "", "", Progress.OPEN));
        assertThat(background.blockers()).containsExactly(new RelatedIssue("ENG-4", "", "", Progress.OPEN));
        assertThat(background.attachments()).isEmpty();
    }

    @Test
    void filesAreListedOnceInOrderAndOnlyIfLinearKeepsThem() {
        List<String> urls = IntStream.range(0, 5)
                .mapToObj(n -> linear.upload("file" + n, IMAGE))
                .toList();
        linear.edit(id, "A task", "![body](" + urls.get(0) + ") [api](" + linear.endpoint() + "?query=x)");
        linear.comment(id, Person.MEMBER, "[comment](<" + urls.get(1) + ">) and again " + urls.get(0));
        linear.setParent(id, linear.add("The epic", "![parent](" + urls.get(2) + ")", "Backlog"));
        linear.attach(id, Person.MEMBER, "attached", urls.get(3));
        board.comment(id, UUID.randomUUID(), "An agent mentions " + urls.get(4));
        board.link(id, pullRequest(1));

        assertThat(background().attachments())
                .containsExactly(
                        new Attachment("body", urls.get(0)),
                        new Attachment("comment", urls.get(1)),
                        new Attachment("parent", urls.get(2)),
                        new Attachment("attached", urls.get(3)));
    }

    @Test
    void linearItselfKeepsFilesOnlyOnItsUploadHost() {
        URI endpoint = URI.create("https://api.linear.app/graphql");
        // Listing links sends nothing, and the client is the simulator's in any case.
        var uploads = new Uploads(new LinearApi(linear.endpoint(), "unused", Duration.ofSeconds(1), clock), endpoint);

        assertThat(uploads.linkedFrom("""
                        https://uploads.linear.app/a/b https://UPLOADS.linear.app:443/a/c
                        http://uploads.linear.app/a/d https://uploads.linear.app:8443/a/e
                        https://uploads.linear.app.example/a/f https://uploads.linear.app@files.example/a/g
                        https://api.linear.app/uploads/h""")).extracting(Attachment::name).containsExactly("b", "c");
    }

    @Test
    void whatDoesNotFitIsNamedAndTheCardStillHasAllThatItWaitsFor() {
        IntStream.range(0, 101).forEach(n -> linear.comment(id, Person.MEMBER, "Comment " + n));
        linear.importIssues(52, "Todo").forEach(child -> linear.setParent(child, id));
        linear.importIssues(53, "Todo").forEach(blocker -> linear.block(id, blocker));
        IntStream.range(0, 51).forEach(n -> board.link(id, pullRequest(n + 1)));

        Listing whole = board.readWhole(id);

        Background background = whole.background().orElseThrow();
        assertThat(background.comments()).extracting(Comment::text).hasSize(100).startsWith("Comment 1");
        assertThat(background.omissions())
                .containsExactly(
                        "older comments", "2 of the sub-issues", "3 of the blockers", "the issue's older attachments");
        assertThat(whole.cards().get(0).subIssues()).hasSize(52);
        assertThat(whole.cards().get(0).blockers()).hasSize(53);
    }

    @Test
    void aQueryThatIsTooComplexLosesNoComment() {
        IntStream.range(0, 40).forEach(n -> linear.comment(id, Person.MEMBER, "Comment " + n));
        linear.capComplexity(600);

        assertThat(background().comments()).hasSize(40);
    }

    @Test
    void aTicketWithAPartThatLinearCannotShowIsUnreadableAndNotGone() {
        String parent = linear.add("The epic", "Backlog");
        linear.setParent(id, parent);
        linear.failField(parent, "title");
        assertThat(board.readWhole(id).unreadable()).containsOnlyKeys(id);

        linear.failField(id, "title");
        assertThat(board.readWhole(id).unreadable()).containsOnlyKeys(id);

        linear.delete(id);
        assertThat(board.readWhole(id)).isEqualTo(Listing.builder().build());
        assertThat(board.readWhole("not an id")).isEqualTo(Listing.builder().build());
    }

    @Test
    void aFileArrivesAsItIsWithEitherKindOfToken() {
        var file = new Attachment("shot", linear.upload("shot.png", IMAGE));

        assertThat(board.download(file, IMAGE.length)).isEqualTo(IMAGE);
        assertThat(builder(linear).token(LinearSimulator.OAUTH_TOKEN).build().download(file, 100))
                .isEqualTo(IMAGE);
    }

    @Test
    void aFileThatIsTooLargeMissingOrRefusedSaysNothingOfTheToken() {
        String url = linear.upload("shot.png", IMAGE);
        assertRejected(url, IMAGE.length - 1);
        assertRejected(url + ".gone", 100);
        linear.faults().failNext(request -> true, 403);
        assertRejected(url, 100);
        linear.setTokensValid(false);
        assertRejected(url, 100);
    }

    @Test
    void theTokenGoesNowhereElse() {
        try (var elsewhere = new LinearSimulator(clock)) {
            String foreign = elsewhere.upload("shot.png", IMAGE);
            assertRejected(foreign, 100);
            assertRejected(linear.endpoint().toString(), 100);
            assertRejected(linear.address() + "/uploads/../graphql", 100);
            assertRejected("not an address", 100);
            assertThat(linear.requestCount()).isZero();

            linear.faults().answerNext(request -> true, Response.empty(302).header("Location", foreign));
            assertRejected(linear.upload("shot.png", IMAGE), 100);
            assertThat(elsewhere.requestCount()).isZero();
        }
    }

    private void assertRejected(String url, int limit) {
        assertThat(failure(() -> board.download(new Attachment("file", url), limit))
                        .kind())
                .isEqualTo(Kind.REJECTED);
    }

    private Background background() {
        return board.readWhole(id).background().orElseThrow();
    }
}
