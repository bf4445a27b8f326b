package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static dev.sluice.testing.Puppet.develops;
import static dev.sluice.testing.Puppet.fails;
import static dev.sluice.testing.Puppet.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Assignment;
import dev.sluice.port.Card;
import dev.sluice.port.Failure;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.port.Verdict;
import dev.sluice.runner.TickResult;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** People, automations and Sluice's own writes all move one card, and the board may be late or fail. */
class CardTest extends PipelineCase {
    @Test
    void aLateBacklogWriteDoesNotRestartAFailedTicket() {
        String key = Tickets.running(rig);
        board.fail("move", Kind.UNAVAILABLE);
        rig.answer(key, DEVELOP, fails(Failure.AGENT_ERROR));
        board.edit(key, card -> card.title("Touched, so that polls list it"));
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.where(key)).isEqualTo("failed/In Progress");
        assertThat(rig.status(key).waitingFor().orElseThrow())
                .contains("move the card to Backlog", "the board said no");

        rig.restart();
        board.heal();
        rig.pass(Duration.ofMinutes(2));

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
    }

    @Test
    void aNewerMoveReplacesAnUnsentOlderOne() {
        board.fail("move", Kind.UNAVAILABLE);
        String key = Tickets.reviewing(rig);
        board.heal();
        board.calls.clear();

        rig.pass(Duration.ofMinutes(2));

        assertThat(board.moves()).containsExactly("move " + key + " In Review");
    }

    @Test
    void aTimedOutWriteThatLandsLateIsUndone() {
        board.fail("move M-1 In Progress", Kind.TIMED_OUT);
        String key = Tickets.failed(rig);
        assertThat(rig.where(key)).isEqualTo("failed/Backlog");

        rig.clock.advance(Duration.ofMinutes(9));
        rig.move(key, "In Progress");
        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(board.comments(key)).last().asString().contains("In Progress timed out");
        assertThat(rig.agent.calls()).hasSize(1);

        rig.pass(Duration.ofMinutes(1));
        rig.move(key, "In Progress");
        assertThat(rig.where(key)).isEqualTo("running/In Progress");
    }

    @Test
    void aLaggingReadOfAnUndatedCardResumesNothing() {
        String key = Tickets.running(rig);
        board.freeze();
        rig.answer(key, DEVELOP, fails(Failure.AGENT_ERROR));
        rig.restart();
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.where(key)).isEqualTo("failed/Backlog");

        board.thaw();
        rig.pass(Duration.ofSeconds(2));
        assertThat(rig.agent.calls()).hasSize(1);

        rig.move(key, "In Progress");
        assertThat(rig.state(key)).isEqualTo("running");
    }

    @Test
    void anUndatedCardThatShowsTheColumnItJustLeftIsBelievedAfterAMinute() {
        String key = Tickets.failed(rig);

        rig.move(key, "In Progress");
        assertThat(rig.state(key)).isEqualTo("failed");

        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.state(key)).isEqualTo("running");
    }

    @Test
    void onTheLocalBoardEveryResumeRunsAtOnce() throws IOException {
        try (Rig local = Rig.local(Files.createDirectory(dir.resolve("local")))) {
            local.agent.always(DEVELOP, fails(Failure.AGENT_ERROR));
            String key = Tickets.running(local);

            for (int resume = 0; resume < 5; resume++) {
                local.move(key, "In Progress");
            }

            assertThat(local.agent.calls()).hasSize(6);
            assertThat(local.alerts).noneMatch(alert -> alert.contains("automation"));
        }
    }

    @Test
    void aWriteThatTheLastProcessMayHaveSentIsUndoneWhenItLandsLate() {
        board.fail("move M-1 Backlog", Kind.UNAVAILABLE);
        String key = Tickets.failed(rig);
        rig.clock.advance(Duration.ofMinutes(2));
        rig.restart();
        board.heal();
        rig.settle();
        rig.move(key, "Todo");
        Tickets.moveBack(rig, key, "Backlog");

        assertThat(rig.where(key)).isEqualTo("running/In Progress");
    }

    @Test
    void aReplicaThatStillShowsADeletedCardResumesNothingForAMinute() {
        rig.sluice().pause();
        String key = rig.add("A change", "Todo");
        board.edit(key, card -> card.updatedAt(rig.clock.instant()));
        rig.settle();
        Card unchanged = board.read(Set.of(key)).cards().get(0);
        board.delete(key);
        rig.pass(Duration.ofHours(1));

        board.restore(unchanged);
        rig.pass(Duration.ofSeconds(59));
        assertThat(rig.state(key)).isEqualTo("paused");

        rig.pass(Duration.ofSeconds(2));
        assertThat(rig.state(key)).isEqualTo("pending");
    }

    @Test
    void aFourthResumeWithinAnHourWaitsAndAlerts() {
        rig.agent.always(DEVELOP, fails(Failure.AGENT_ERROR));
        String key = Tickets.running(rig);
        for (int resume = 0; resume < 4; resume++) {
            rig.move(key, "Todo");
        }
        assertThat(rig.agent.calls()).hasSize(4);
        assertThat(rig.alerts).filteredOn(alert -> alert.contains("fourth")).hasSize(1);

        rig.pass(Duration.ofHours(1));

        assertThat(rig.agent.calls()).hasSize(5);
    }

    @Test
    void aWriteIsDroppedIfAPersonMovedTheCardWhileItWaited() {
        String key = Tickets.running(rig);
        board.fail("move", Kind.UNAVAILABLE);
        rig.answer(key, DEVELOP, develops());
        board.drag(key, "Todo");
        board.heal();

        rig.pass(Duration.ofMinutes(1));

        assertThat(rig.where(key)).isEqualTo("reviewing/Todo");
    }

    @Test
    void driftThatNoPollHadSeenIsOverwrittenLikeAnyOther() {
        String key = Tickets.running(rig);
        dragAtTheNextRead(key, "Done");

        rig.answer(key, DEVELOP, develops());

        assertThat(rig.where(key)).isEqualTo("reviewing/In Review");
    }

    @Test
    void aCardPulledBackJustBeforeDispatchIsNotStarted() {
        String key = board.add("Add a basket", "Todo");
        dragAtTheNextRead(key, "Backlog");

        rig.settle();

        assertThat(rig.where(key)).isEqualTo("paused/Backlog");
        assertThat(rig.agent.calls()).isEmpty();
    }

    @Test
    void aMoveThatTheBoardRejectsIsReportedAndStartsNoLoop() {
        String key = Tickets.running(rig);
        board.fail("move", Kind.REJECTED);
        rig.answer(key, DEVELOP, fails(Failure.AGENT_ERROR));

        rig.pass(Duration.ofHours(2));

        assertThat(rig.where(key)).isEqualTo("failed/In Progress");
        assertThat(rig.agent.calls()).hasSize(1);
        assertThat(rig.alerts)
                .filteredOn(alert -> alert.contains("couldn't be moved"))
                .hasSize(1);
    }

    @Test
    void aLateWriteOnACardThatCannotBeMovedResumesNothing() {
        board.fail("move", Kind.TIMED_OUT);
        String key = Tickets.running(rig);
        board.fail("move", Kind.REJECTED);
        rig.answer(key, DEVELOP, fails(Failure.AGENT_ERROR));

        rig.move(key, "In Progress");
        rig.pass(Duration.ofHours(2));

        assertThat(rig.where(key)).isEqualTo("failed/In Progress");
        assertThat(rig.agent.calls()).hasSize(1);
    }

    @Test
    void aReplicaThatLagsBehindOurWriteFiresNoGate() {
        String key = Tickets.running(rig);
        Instant written = rig.clock.instant();
        board.edit(key, card -> card.updatedAt(written));
        rig.answer(key, DEVELOP, fails(Failure.AGENT_ERROR));

        board.edit(key, card -> card.column("In Progress").updatedAt(written.minusSeconds(1)));
        rig.pass(Duration.ofSeconds(5));

        assertThat(rig.state(key)).isEqualTo("failed");
    }

    @Test
    void inAnUnmappedColumnAJobFinishesAndNothingIsWritten() {
        String key = Tickets.running(rig);
        rig.move(key, "Triage");
        board.calls.clear();

        Tickets.finish(rig, key);

        assertThat(rig.where(key)).isEqualTo("pr_open/Triage");
        assertThat(board.moves()).isEmpty();
    }

    @Test
    void aRestingCardInAnUnmappedColumnIsPromisedNoRetry() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, fails(Failure.NETWORK));

        rig.move(key, "Triage");

        assertThat(rig.status(key).waitingFor().orElseThrow()).startsWith("a person to move the card");
    }

    @Test
    void aQueuedCardInAnUnmappedColumnIsNotDispatched() {
        rig.sluice().pause();
        String key = Tickets.running(rig);
        board.drag(key, "Triage");
        rig.sluice().resume();

        rig.settle();

        assertThat(rig.where(key)).isEqualTo("pending/Triage");
        assertThat(rig.status(key).waitingFor().orElseThrow()).startsWith("a person");
    }

    @ParameterizedTest
    @ValueSource(strings = {"was canceled", "was archived", "left the scope", "was deleted"})
    void aCardThatIsGoneStopsItsJobAndIsWrittenNoMore(String how) {
        String key = Tickets.running(rig);
        board.calls.clear();
        switch (how) {
            case "was canceled" -> board.edit(key, card -> card.progress(Progress.CANCELED));
            case "was archived" -> board.edit(key, card -> card.archived(true));
            case "left the scope" -> board.edit(key, card -> card.inScope(false));
            default -> board.delete(key);
        }

        rig.pass(Duration.ofHours(1));

        assertThat(rig.state(key)).isEqualTo("paused");
        assertThat(rig.status(key).dropped().orElseThrow()).contains(how);
        assertThat(rig.agent.waitingAt(key)).isEmpty();
        assertThat(board.calls).isSubsetOf("poll", "read");
    }

    @Test
    void aCardCanceledJustAsTheReviewPassesGetsNoPullRequest() {
        String key = Tickets.reviewing(rig);
        atTheNextRead(() -> board.edit(key, card -> card.progress(Progress.CANCELED)));

        rig.answer(key, REVIEW, says(Verdict.PASS));

        assertThat(rig.state(key)).isEqualTo("paused");
        assertThat(rig.status(key).pullRequest()).isEmpty();
        assertThat(rig.repo.hasBranch(rig.status(key).branch())).isFalse();
    }

    @Test
    void anArchivedTicketStaysFinishedOrParked() {
        String merged = Tickets.merged(rig);
        String failed = Tickets.failed(rig);
        Stream.of(merged, failed)
                .forEach(key -> board.edit(key, card -> card.archived(true).column("Todo")));

        rig.settle();

        assertThat(Stream.of(merged, failed).map(rig::where)).containsExactly("merged/Todo", "paused/Todo");
    }

    @Test
    void oneBadCardIsReportedOnceAndStopsNoOther() {
        String damaged = board.add("Damaged", "Todo");
        String huge = board.add("Huge", "Todo");
        board.unreadable.add(damaged);
        board.edit(huge, card -> card.body("é".repeat(600_000)));

        String sound = Tickets.running(rig);
        rig.restart();
        rig.pass(Duration.ofHours(1));

        assertThat(rig.agent.calls()).extracting(Assignment::ticket).containsOnly(sound);
        assertThat(rig.alerts)
                .satisfiesExactly(
                        alert -> assertThat(alert).contains(damaged, "it is damaged"),
                        alert -> assertThat(alert).contains(huge, "1 MB"));
    }

    @Test
    void aCardThatCannotBeReadBeforeAMoveIsNoOutageOfTheBoard() {
        String key = Tickets.running(rig);
        board.unreadable.add(key);
        rig.answer(key, DEVELOP, develops());
        assertThat(rig.tick().status()).isNotEqualTo(TickResult.Status.ERROR);
        assertThat(rig.alerts).singleElement().asString().contains("it is damaged");

        board.unreadable.clear();
        rig.pass(Duration.ofMinutes(1));

        assertThat(rig.where(key)).isEqualTo("reviewing/In Review");
        assertThat(rig.status(key).waitingFor()).contains("the reviewer");
    }

    @Test
    void aFirstStartTakesOnlyUnfinishedCardsInScope() {
        String done = board.add("Old", "Done");
        board.add("New", "Triage");
        board.edit(board.add("Somebody else's", "Todo"), card -> card.inScope(false));
        rig.settle();
        assertThat(rig.sluice().status()).isEmpty();

        rig.move(done, " todo ");

        assertThat(rig.where(done)).isEqualTo("running/In Progress");
    }

    @Test
    void editingACardStartsNothingAgainAndWritesOneJournalEntry() {
        String key = Tickets.running(rig);
        List<String> rows = rig.rows(key);

        board.edit(key, card -> card.title("A better title"));
        rig.pass(Duration.ofHours(1));

        assertThat(rig.rows(key))
                .startsWith(rows.toArray(String[]::new))
                .endsWith("text edited")
                .hasSize(rows.size() + 1);
        assertThat(rig.status(key).title()).isEqualTo("A better title");
    }

    @Test
    void obeyingAMoveStopsTheJobAndOverwritesNothing() {
        policy(policy -> policy.obeyHumanMoves(true));
        String running = Tickets.running(rig);
        String open = Tickets.prOpen(rig);
        String failed = Tickets.failed(rig);
        String merged = Tickets.merged(rig);
        board.calls.clear();

        Map.of(running, "Done", open, "Backlog", failed, "Done", merged, "Backlog")
                .forEach(board::drag);
        rig.pass(Duration.ofHours(1));

        assertThat(Stream.of(running, open, failed, merged).map(rig::where))
                .containsExactly("paused/Done", "paused/Backlog", "paused/Done", "merged/Backlog");
        assertThat(rig.agent.waitingAt(running)).isEmpty();
        assertThat(board.moves()).isEmpty();
    }

    @Test
    void aColumnRenamedWhileSluiceRunsIsReportedAndNotTakenForAnUnmappedOne() {
        rig.settle();
        board.rename("Todo", "Up next");

        String key = rig.add("Add a basket", "Up next");
        rig.pass(Duration.ofMinutes(15));

        assertThat(rig.alerts).singleElement().asString().contains("no column called 'Todo'", "Up next");
        board.rename("Up next", "Todo");
        rig.pass(Duration.ofMinutes(2));
        assertThat(rig.where(key)).isEqualTo("running/In Progress");
    }

    @Test
    void obeyingCoversAMoveThatNoPollHadSeen() {
        policy(policy -> policy.obeyHumanMoves(true));
        String developed = Tickets.running(rig);
        dragAtTheNextRead(developed, "Backlog");
        rig.answer(developed, DEVELOP, develops());
        String reviewed = Tickets.reviewing(rig);
        dragAtTheNextRead(reviewed, "Done");

        rig.answer(reviewed, REVIEW, says(Verdict.PASS));

        assertThat(Stream.of(developed, reviewed).map(rig::where)).containsExactly("paused/Backlog", "paused/Done");
        assertThat(rig.status(reviewed).pullRequest()).isEmpty();
    }

    private void dragAtTheNextRead(String key, String column) {
        atTheNextRead(() -> board.drag(key, column));
    }

    private void atTheNextRead(Runnable change) {
        board.before = call -> {
            if (call.equals("read")) {
                board.heal();
                change.run();
            }
        };
    }
}
