package dev.sluice.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.port.RelatedIssue;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.gitea.GiteaRepository;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Labels as columns, with all that Gitea lets people do to labels. */
class GiteaColumnsTest {
    private GiteaRepository repository;
    private GiteaBoard board;

    @BeforeEach
    void makeBoard() {
        repository = Adapters.withLabels(GiteaRepository.create());
        board = Adapters.board(repository).build();
    }

    @Test
    void aBoardWithNoStatusLabelsSaysHowToMakeThem() {
        Board bare = Adapters.board(GiteaRepository.create()).build();

        Adapters.assertFails(Kind.REJECTED, "such as status/Todo", bare::columns);
    }

    @Test
    void aMissingScopeLabelPutsNothingInScope() {
        file("status/Todo");
        Board mistyped = Adapters.board(repository).label("sluce").build();

        assertThat(mistyped.poll(Optional.empty()).cards()).isEmpty();
        assertThat(mistyped.diagnose()).singleElement().asString().contains("no label sluce");
        assertThat(board.diagnose()).isEmpty();
    }

    @Test
    void labelsWithOneNameAreOneColumnAndOneScope() {
        long status = repository.defineLabel("Status/ todo", true);
        long scope = repository.defineLabel("sluice", false);
        long number = file();
        repository
                .owner()
                .post(repository.at("/issues/" + number + "/labels"), Map.of("labels", List.of(status, scope)));

        assertThat(board.columns()).containsExactly("Todo", "In Progress", "Done");
        assertThat(board.poll(Optional.empty()).cards())
                .extracting(Card::column)
                .containsExactly("todo");
        assertThat(board.diagnose()).singleElement().asString().contains("2 labels are named status/Todo");
        board.move(Long.toString(number), "Done");
        assertThat(repository.labels(number)).containsExactlyInAnyOrder("sluice", "status/Done");
    }

    @Test
    void ofTwoStatusesTheLaterCountsAndAMoveLeavesOne() {
        repository.defineLabel("status/A", false);
        repository.defineLabel("status/Z", false);
        long first = file("status/A", "sluice");
        long second = file("status/Z");
        repository.label(first, "status/Z");
        repository.label(second, "status/A");

        assertThat(Adapters.read(board, first).column()).isEqualTo("Z");
        assertThat(Adapters.read(board, second).column()).isEqualTo("A");
        assertThat(board.diagnose()).hasSize(2).allMatch(warning -> warning.contains("isn't exclusive"));
        assertThat(board.move(Long.toString(first), "A").column()).isEqualTo("A");
        assertThat(repository.labels(first)).containsExactlyInAnyOrder("sluice", "status/A");
    }

    @Test
    void anIssueWithNoStatusIsInNoColumn() {
        assertThat(Adapters.read(board, file("sluice")).column()).isEqualTo("No Status");
    }

    @Test
    void anOrganizationsLabelsAreColumnsToo() {
        GiteaRepository shop = GiteaRepository.ofOrganization();
        shop.owner()
                .post(
                        "/orgs/" + shop.name().replace("/shop", "") + "/labels",
                        Map.of("name", "status/Doing", "color", "#00aabb", "exclusive", true));
        long number = shop.file(shop.owner(), "A task", "");
        Board shared = Adapters.board(shop).build();

        assertThat(shared.columns()).containsExactly("Doing");
        assertThat(shared.move(Long.toString(number), "Doing").column()).isEqualTo("Doing");
    }

    @Test
    void aClosedIssueIsOffTheBoardUnlessItIsInDone() {
        repository.defineLabel("Reviewed/Won't Fix", true);
        List<Long> numbers =
                List.of(file("status/Todo"), file("status/Done"), file("status/Done", "Reviewed/Won't Fix"));
        numbers.forEach(repository::close);

        assertThat(numbers.stream().map(number -> Adapters.read(board, number)))
                .extracting(Card::archived, Card::progress)
                .containsExactly(
                        tuple(true, Progress.COMPLETED),
                        tuple(false, Progress.COMPLETED),
                        tuple(false, Progress.CANCELED));
        assertThat(board.close("3")).isFalse();
        assertThat(Adapters.read(Adapters.board(repository).doneColumn("todo").build(), 1)
                        .archived())
                .isFalse();
    }

    @Test
    void anIssueThatWaitsCantBeClosedAndShowsWhatWaitsForIt() {
        GiteaRepository other = GiteaRepository.create();
        other.grant(repository.owner(), "write");
        long middle = file("status/Done");
        long last = file();
        long elsewhere = other.file(other.owner(), "A private plan", "");
        repository.block(last, repository, middle);
        repository.block(middle, other, elsewhere);

        assertThat(Adapters.read(board, middle).blockers())
                .extracting(Blocker::key, Blocker::progress)
                .containsExactly(tuple("an issue that Sluice's account can't see", Progress.UNKNOWN));
        other.grant(repository.bot(), "read");

        Card card = Adapters.read(board, middle);

        String key = other.name() + "#" + elsewhere;
        assertThat(card.blockers()).containsExactly(new Blocker(key, key, Progress.OPEN));
        assertThat(card.blocking()).containsExactly(Long.toString(last));
        assertThat(board.readWhole(card.id()).background().orElseThrow().blockers())
                .containsExactly(new RelatedIssue(key, "", "", Progress.OPEN));
        Adapters.assertFails(Kind.REJECTED, "depends on is open", () -> board.close(card.id()));
    }

    @Test
    void aPullRequestIsNoCard() {
        repository = Adapters.withLabels(GiteaRepository.withCommit());
        board = Adapters.board(repository).build();
        repository.owner().post(repository.at("/contents/a.txt"), Map.of("content", "YQ==", "new_branch", "work"));
        long pull = repository
                .owner()
                .post(repository.at("/pulls"), Map.of("head", "work", "base", "main", "title", "Work"))
                .path("number")
                .asLong();
        repository.label(pull, "sluice", "status/Todo");
        long waiting = file();
        repository.block(waiting, repository, pull);

        assertThat(board.poll(Optional.empty()).cards()).isEmpty();
        assertThat(board.read(Set.of(Long.toString(pull))).cards()).isEmpty();
        repository.close(pull);
        assertThat(Adapters.read(board, waiting).blockers())
                .extracting(Blocker::progress)
                .containsExactly(Progress.CANCELED);
    }

    @Test
    void aPollListsOnlyWhatChangedSinceItsCursor() {
        file("sluice");
        long changed = file("sluice");
        Adapters.awaitNextSecond();
        Optional<String> cursor =
                Optional.of(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        long comment = repository.comment(repository.owner(), changed, "News");

        assertThat(board.poll(cursor).cards())
                .extracting(Card::key, Card::latestComment)
                .containsExactly(tuple("#" + changed, Optional.of(Long.toString(comment))));
    }

    private long file(String... labels) {
        return repository.file(repository.owner(), "A task", "", labels);
    }
}
