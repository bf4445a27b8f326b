package dev.sluice.github;

import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static dev.sluice.simulators.github.ProjectBoard.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Attachment;
import dev.sluice.port.Board;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.github.ProjectBoard;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files are listed, and how they are fetched. The simulator's storage refuses a request that has the token. */
class GitHubAttachmentsTest extends Simulated {
    private static final byte[] CONTENT = {(byte) 0x89, 'P', 'N', 'G', 0, (byte) 0xff};
    private static final Predicate<Request> ON_SITE = Request.rest("GET", "/user-attachments/.*");
    private static final Predicate<Request> IN_STORAGE = Request.rest("GET", "/storage/.*");

    private ProjectBoard project;
    private Board board;

    @BeforeEach
    void connect() {
        project = github.project();
        board = board(github).build();
    }

    @Test
    void theBodysTeammatesAndParentsFilesAreListedInThatOrder() {
        String image = upload("a.png");
        String log = upload("b.log");
        String video = upload("c.mp4");
        long issue = project.add(
                "T", "<img alt=\"Cart\" src=\"" + image + "\" />\r\n" + github.address() + "/a.png", "Todo");
        project.setParent(issue, project.file("Shop", video));
        project.comment(issue, STRANGER, upload("strangers.png"));
        project.hideComment(project.comment(issue, MAINTAINER, upload("outdated.png")));
        project.comment(issue, MAINTAINER, "[the log](" + log + ") and ![again](" + image + ")");

        List<Attachment> files = listed(issue);

        assertThat(files).extracting(Attachment::url).containsExactly(image, log, video);
        assertThat(files).extracting(Attachment::name).startsWith("Cart", "the log");
        assertThat(files).allSatisfy(file -> assertThat(download(file)).isEqualTo(CONTENT));
    }

    @Test
    void aWithheldParentsFilesAreWithheldToo() {
        long issue = project.add("T", "", "Todo");
        long parent = project.file("Shop", upload("a.png"));
        project.attribute(parent, STRANGER);
        project.setParent(issue, parent);

        assertThat(listed(issue)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.png", "größe 1.pdf"})
    void anEnterpriseServersFilesAreFetched(String name) {
        github.beEnterprise();
        board = board(github).build();

        assertThat(download(attached(name))).isEqualTo(CONTENT);
    }

    @Test
    void aFineGrainedTokenGetsImagesButNoOtherFile() {
        github.settings().tokenFineGrained(true);

        assertThat(download(attached("a.png"))).isEqualTo(CONTENT);
        assertThat(refusal(attached("b.log"))).hasMessageContaining("404");
    }

    @Test
    void anImageWhoseSignedAddressFailsIsFetchedWithTheToken() {
        github.faults().failNext(IN_STORAGE, 403);

        assertThat(download(attached("a.png"))).isEqualTo(CONTENT);
        assertThat(github.requestCount(ON_SITE)).isOne();
    }

    @Test
    void aPublicRepositorysFilesAreFetchedWithoutTheToken() {
        github.settings().makePublic();
        List<Attachment> files = List.of(attached("a.png"), attached("b.log"));

        assertThat(github.requestsDuring(
                        () -> files.forEach(file -> assertThat(download(file)).isEqualTo(CONTENT))))
                .hasSize(4)
                .allMatch(request -> request.header("Authorization").isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theTokenIsNotPresentedForAStrangersLink(boolean filedByStranger) {
        String log = upload("b.log");
        long issue = project.add("T", upload("a.png") + " " + log, "Todo");
        if (filedByStranger) {
            project.attribute(issue, STRANGER);
        } else {
            project.rename(issue, STRANGER, "Another title");
        }
        List<Attachment> files = listed(issue);

        assertThat(download(files.get(0))).isEqualTo(CONTENT);
        assertThat(refusal(files.get(1))).hasMessageContaining("without write access");
        assertThat(github.requestCount(ON_SITE)).isZero();

        project.comment(issue, MAINTAINER, "See " + log);
        assertThat(download(listed(issue).get(1))).isEqualTo(CONTENT);
    }

    @ParameterizedTest
    @CsvSource({"a.png, false", "b.log, false", "a.png, true"})
    void anotherRepositorysFileIsFetchedOnlyIfItIsPublic(String name, boolean internal) {
        assertThat(download(attached(name))).isEqualTo(CONTENT);
        if (internal) {
            github.settings().addInternal("acme/plans");
        } else {
            github.settings().grantAccessTo("acme/plans");
        }
        String links = github.uploadElsewhere(name, CONTENT, false) + " " + github.uploadElsewhere(name, CONTENT, true);
        List<Attachment> files = listed(project.add("T", links, "Todo"));

        assertThat(github.requestsDuring(
                        () -> assertThat(refusal(files.get(0))).hasMessageContaining("belong to this repository")))
                .noneMatch(IN_STORAGE);
        assertThat(download(files.get(1))).isEqualTo(CONTENT);
    }

    @Test
    void aTokenThatSeesOtherRepositoriesGetsOwnFilesButNoImagesAndIsWarnedOf() {
        github.settings().grantAccessTo("acme/plans");

        assertThat(download(attached("b.log"))).isEqualTo(CONTENT);
        assertThat(refusal(attached("a.png"))).hasMessageContaining("belong to this repository");
        assertThat(board.diagnose()).anyMatch(warning -> warning.contains("other private repositories"));
    }

    @Test
    void onlyAListedFileIsFetched() {
        refusal(new Attachment("b.log", upload("b.log")));
        refusal(new Attachment("repository", github.endpoint() + "/repos/acme/shop"));

        assertThat(github.requests()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"a.png", "b.log"})
    void aRefusalIsThatFilesAlone(String name) {
        Attachment file = attached(name);
        assertThat(failure(() -> board.download(file, CONTENT.length - 1)).kind())
                .isEqualTo(Kind.REJECTED);

        github.tokenRevoked(true);
        refusal(file);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 404})
    void aRefusalByTheSiteOrItsStorageIsNoFaultOfTheToken(int status) {
        Attachment file = attached("b.log");

        for (Predicate<Request> leg : List.of(ON_SITE, IN_STORAGE)) {
            github.faults().failNext(leg, status);
            assertThat(refusal(file)).hasMessageContaining(Integer.toString(status));
        }
    }

    @Test
    void aSignInPageIsNotTakenForTheFile() {
        Attachment file = attached("b.log");

        github.faults().answerNext(ON_SITE, Response.text(200, "\n\n<!DOCTYPE html>Sign in"));
        assertThat(refusal(file)).hasMessageContaining("web page");

        github.faults().answerNext(ON_SITE, Response.empty(302).header("Location", "/login"));
        refusal(file);
        assertThat(github.requestCount(Request.rest("GET", "/login"))).isZero();
    }

    @Test
    void anOutageMayPass() {
        Attachment file = attached("b.log");
        github.faults().failNext(IN_STORAGE, 503);

        assertThat(failure(() -> download(file)).kind()).isEqualTo(Kind.UNAVAILABLE);
    }

    private String upload(String name) {
        return github.upload(name, CONTENT);
    }

    private Attachment attached(String name) {
        return listed(project.add("T", "See " + upload(name), "Todo")).get(0);
    }

    private List<Attachment> listed(long issue) {
        return board.readWhole(id(issue)).background().orElseThrow().attachments();
    }

    private byte[] download(Attachment file) {
        return board.download(file, CONTENT.length);
    }

    private ServiceException refusal(Attachment file) {
        ServiceException failure = failure(() -> board.download(file, 1_000));
        assertThat(failure.kind()).isEqualTo(Kind.REJECTED);
        assertThat(failure).hasMessageNotContaining("jwt");
        return failure;
    }
}
