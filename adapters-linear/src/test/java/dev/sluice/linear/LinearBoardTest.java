package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.adapters.internal.Text;
import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.linear.LinearSimulator;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearBoardTest extends OnLinear {
    private final String id = linear.add("A task", "Todo");

    @Test
    void buildingCallsNothing() {
        assertThat(board.quota()).isPresent();
        assertThat(linear.requestCount()).isZero();
    }

    @Test
    void columnsComeInTheBoardsOrderFromEveryPage() {
        List<String> steps = IntStream.range(0, 120).mapToObj(n -> "Step " + n).toList();
        steps.forEach(name -> linear.addState(name, "started"));

        assertThat(board.columns())
                .startsWith("Triage", "Backlog", "Todo", "In Progress", "In Review", "Step 0")
                .endsWith("Step 119", "Done", "Canceled", "Duplicate");
    }

    @Test
    void theTeamAndLabelMayBeTypedLoosely() {
        Board loose = builder(linear).team(" eng ").label(" Sluice ").build();

        assertThat(loose.poll(Optional.empty()).cards()).singleElement().matches(Card::inScope);
    }

    @Test
    void withoutALabelTheWholeTeamAndNoOtherIsInScope() {
        linear.unlabel(id, LinearSimulator.LABEL);
        linear.addTeam("OPS");
        linear.moveToTeam(linear.add("Elsewhere", "Todo"), "OPS");

        assertThat(builder(linear).build().poll(Optional.empty()).cards())
                .extracting(Card::id, Card::inScope)
                .containsExactly(tuple(id, true));
    }

    @Test
    void theScopeLabelIsFoundAmongManyOthers() {
        IntStream.range(0, 300).forEach(n -> linear.label(id, "label " + n));

        assertThat(read(id).inScope()).isTrue();
    }

    @Test
    void anIssueMovedToAnotherTeamKeepsItsIdAndLeavesTheScope() {
        linear.addTeam("OPS");
        linear.moveToTeam(id, "OPS");

        assertThat(read(id)).extracting(Card::key, Card::inScope).containsExactly("OPS-1", false);
        assertThat(failure(() -> board.move(id, "Done")).kind()).isEqualTo(Kind.REJECTED);
    }

    @Test
    void anUnknownTeamIsNamedBesideTheRealOnes() {
        linear.addTeam("OPS");

        assertThat(failure(() -> builder(linear).team("EGN").build().columns()))
                .hasMessageContainingAll("EGN", "ENG, OPS");
    }

    @Test
    void aMisspeltLabelIsAnErrorNotAnEmptyBoard() {
        Board misspelt = builder(linear).label("sluce").build();

        assertThat(failure(() -> misspelt.poll(Optional.empty()))).hasMessageContaining("no label \"sluce\"");
        assertThat(failure(misspelt::diagnose)).hasMessageContaining("no label \"sluce\"");
    }

    @ParameterizedTest
    @CsvSource({"Triage, OPEN", "In Review, OPEN", "Done, COMPLETED", "Canceled, CANCELED", "Duplicate, CANCELED"})
    void progressFollowsTheStatesType(String column, Progress progress) {
        linear.move(id, column);

        assertThat(read(id).progress()).isEqualTo(progress);
        assertThat(board.close(id)).isEqualTo(progress == Progress.COMPLETED);
    }

    @Test
    void aBlockerIsFoundPagesBehindOtherRelations() {
        String blocker = linear.add("First", "Todo");
        linear.block(id, blocker);
        for (String other : linear.importIssues(45, "Todo")) {
            List.of("related", "duplicate", "similar").forEach(type -> linear.relate(other, type, id));
        }

        assertThat(read(id).blockers()).extracting(Blocker::id).containsExactly(blocker);
    }

    @Test
    void issuesWithManyBlockersAreReadInBatches() {
        List<String> blockers = linear.importIssues(7, "Backlog");
        Set<String> blocked = Set.copyOf(linear.importIssues(50, "Todo"));
        blocked.forEach(issue -> blockers.forEach(blocker -> linear.block(issue, blocker)));
        board.columns();

        var requests =
                linear.requestsDuring(() -> assertThat(board.read(blocked).cards())
                        .hasSize(50)
                        .allMatch(card -> card.blockers().size() == 7));

        assertThat(requests).hasSize(4);
    }

    @Test
    void theOrderIsThatOfThePriorityViewAndADeferredIssueEndsIt() {
        List<String> ids = linear.importIssues(3, "Todo");
        linear.placeInPriorityView(ids.get(0), 90_000);
        assertThat(read(ids.get(0)).position()).isGreaterThan(read(ids.get(2)).position());

        board.defer(ids.get(1));

        assertThat(read(ids.get(1)).position()).isGreaterThan(90_000);
    }

    @Test
    void archivingIsLeftToLinear() {
        String id = linear.add("A task", "Done");

        board.archive(id);

        assertThat(linear.isArchived(id)).isFalse();
    }

    @Test
    void anArchivedBlockerStillCounts() {
        String finished = linear.add("Finished", "Done");
        String binned = linear.add("Binned", "Todo");
        linear.block(id, finished);
        linear.block(id, binned);
        linear.archive(finished);
        linear.trash(binned);

        assertThat(read(id).blockers())
                .extracting(Blocker::id, Blocker::progress)
                .containsExactlyInAnyOrder(tuple(finished, Progress.COMPLETED), tuple(binned, Progress.CANCELED));
    }

    @Test
    void anotherBoardsIdSpoilsNoRead() {
        assertThat(board.read(Set.of(id, "T-1")).cards()).extracting(Card::id).containsExactly(id);
    }

    @Test
    void aMoveFindsAStateThatWasAddedOrMadeAgain() {
        board.columns();
        linear.addState("QA", "started");
        assertThat(board.move(id, "QA").column()).isEqualTo("QA");

        linear.addState("In Review", "started");
        assertThat(board.move(id, "In Review").column()).isEqualTo("In Review");
    }

    @Test
    void aPullRequestIsAttachedOnce() {
        board.link(id, pullRequest(7));
        board.link(id, pullRequest(7));
        board.link(id, pullRequest(8).toBuilder().url(Optional.empty()).build());

        assertThat(linear.attachments(id)).containsExactly("https://forge.example/pull/7");
    }

    @Test
    void aLongCommentIsCutAndSaysSo() {
        board.comment(id, UUID.randomUUID(), "x".repeat(500_000));

        assertThat(linear.comments(id).get(0)).hasSizeLessThan(65_536).contains(Text.NOTICE);
    }

    @Test
    void deferringLooksAtTheWholeColumn() {
        linear.importIssues(300, "Todo");

        board.defer(id);

        assertThat(everything().cards().stream().max(Comparator.comparingDouble(Card::position)))
                .map(Card::id)
                .contains(id);
    }

    @Test
    void aFollowUpWaitsInTriageWithoutTheLabel() {
        UUID followUp = UUID.randomUUID();

        board.fileFollowUp(id, followUp, "Long ".repeat(100), "Details");

        Card filed = read(followUp.toString());
        assertThat(filed.column()).isEqualTo("Triage");
        assertThat(filed.inScope()).isFalse();
        assertThat(filed.body()).contains(read(id).url().orElseThrow(), "Details");
    }

    @Test
    void withoutTriageAFollowUpGoesToTheBacklogOrElseAComment() {
        linear.disableTriage();
        board.fileFollowUp(id, UUID.randomUUID(), "First", "Details");
        linear.removeState("Backlog");
        board.fileFollowUp(id, UUID.randomUUID(), "Second", "Details");

        assertThat(linear.keys()).containsExactly("ENG-1", "ENG-2");
        assertThat(linear.column("ENG-2")).isEqualTo("Backlog");
        assertThat(linear.comments(id)).singleElement().asString().contains("Second");
    }

    @Test
    void diagnosisWarnsOfPullRequestAutomationsAndWritesNothing() {
        assertThat(board.diagnose()).isEmpty();

        linear.automate("start", "In Progress");

        assertThat(board.diagnose())
                .singleElement()
                .asString()
                .contains("\"In Progress\" when a pull request opens", "No action");
        assertThat(linear.requests()).noneMatch(Request::isWrite);
    }

    @Test
    void boardsWithOneTokenShareAQuotaThatDoesNotRevealIt() {
        assertThat(builder(linear).team("OPS").build().quota()).isEqualTo(board.quota());
        assertThat(builder(linear).token("lin_api_other").build().quota()).isNotEqualTo(board.quota());
        assertThat(board.quota().orElseThrow()).doesNotContain("simulated");
    }

    @Test
    void missingSettingsAreNamed() {
        assertThatThrownBy(() -> builder(linear).team(" ").build()).hasMessageContaining("team");
        assertThatThrownBy(() -> builder(linear).token("").build()).hasMessageContaining("token");
        assertThatThrownBy(() -> builder(linear).label("")).hasMessageContaining("label");
        assertThatThrownBy(() -> builder(linear).endpoint(URI.create("linear"))).hasMessageContaining("URL");
    }
}
