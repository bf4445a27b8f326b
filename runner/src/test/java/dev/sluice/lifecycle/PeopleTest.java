package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Check;
import dev.sluice.port.Progress;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.SluiceException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** People's moves, stops and replies. */
class PeopleTest extends ShopTest {
    private String stuckIn(Stage stage) {
        shop.next(stage, Shop.UNTIL_STOPPED);
        String key = shop.add("Add a basket");
        shop.tickUntil(() -> !shop.prompts(stage).isEmpty());
        return key;
    }

    @Test
    void aChatReplyCountsOnceForItsOwnEscalationAndGuidesTheNextRun() {
        shop.always(
                Stage.PREVALIDATE,
                job -> Answer.of(job.prompt().contains("in euros") ? Verdict.PROCEED : Verdict.NEEDS_HUMAN));
        String key = shop.run("Add prices");
        shop.chat.reply(0, "Use whole cents");
        shop.chat.reply(0, "A second thought");
        shop.restart();
        shop.run();

        shop.chat.reply(0, "An answer to the old question, in euros");
        shop.restart();
        shop.run();
        assertThat(shop.assignments).hasSize(2);
        assertThat(shop.chat.questions).hasSize(2);

        shop.chat.reply(1, "They are in euros");
        shop.run();
        shop.assertDone(key);
        assertThat(List.of(Stage.PLAN, Stage.DEVELOP, Stage.REVIEW))
                .allSatisfy(stage -> assertThat(shop.prompts(stage).get(0))
                        .contains("Use whole cents", "They are in euros")
                        .doesNotContain("second thought", "old question"));

        int reads = shop.chat.reads.get();
        shop.runAfter(LONG);
        assertThat(shop.chat.reads).hasValue(reads);
    }

    @Test
    void repliesReachTheirOwnTicketsFromAnyChat() {
        Channel other = new Channel();
        shop.project.addChats(other);
        shop.always(Stage.PREVALIDATE, job -> Answer.of(Verdict.NEEDS_HUMAN));
        shop.run("One");
        shop.run("Two");

        other.reply(0, "For the first");
        shop.chat.reply(1, "For the second");
        shop.run();

        assertThat(shop.assignments.subList(2, 4))
                .extracting(Assignment::ticket, job -> job.prompt().contains("For the first"))
                .containsExactlyInAnyOrder(tuple("T-1", true), tuple("T-2", false));
    }

    @Test
    void stopEndsTheJobAndEscalates() {
        String key = stuckIn(Stage.DEVELOP);

        shop.sluice().stopTicket(Shop.NAME, key);
        shop.run();

        shop.assertEscalated(key, "An operator stopped the run");
        assertThat(shop.sluice().runningJobs()).isEmpty();
        assertThatThrownBy(() -> shop.sluice().retry(Shop.NAME, key)).isInstanceOf(SluiceException.class);
        assertThat(shop.sluice().explain(Shop.NAME, key).options())
                .contains(
                        "move the card to Ready: leads to ready, by the row 'dragged to Ready'",
                        "sluice reply T-1 TEXT: leads to ready, by the row 'reply'");
    }

    @Test
    void aDragToReadyEndsTheJobAndTheNewRunAdoptsAndReviewsTheOpenPr() {
        String key = stuckIn(Stage.LESSONS);

        shop.cards.move(key, "Ready");
        shop.run();

        shop.assertDone(key);
        assertThat(shop.pr(key).number()).isOne();
        assertThat(shop.prompts(Stage.REVIEW)).hasSize(2);
    }

    @Test
    void aCardCanceledJustAsTheAgentFinishesGetsNoPrAndNoWrite() {
        shop.during(
                Stage.DEVELOP,
                () -> shop.showCards(
                        card -> card.toBuilder().progress(Progress.CANCELED).build()));

        String key = shop.run("Add a basket");

        shop.assertAbandoned(key, "was canceled");
        assertThat(shop.forge.calls("open")).isZero();
        assertThat(shop.moves(key)).containsExactly("Planning", "In Progress");
        assertThat(shop.cards.comments(key)).hasSize(1);
        assertThat(shop.chat.questions).isEmpty();
    }

    @Test
    void aFlipIsNotMadeOverAPersonsMove() {
        shop.during(Stage.PLAN, () -> shop.cards.move("T-1", "Triage"));

        String key = shop.run("Add a basket");

        shop.assertAbandoned(key, "a person took the card");
        assertThat(shop.cards.card(key).column()).isEqualTo("Triage");
        assertThat(shop.prompts(Stage.DEVELOP)).isEmpty();
    }

    @Test
    void nothingIsWrittenToACardInAnUnmappedColumnEvenWhenItsJobBails() {
        shop.next(Stage.PREVALIDATE, job -> {
            shop.cards.move(job.ticket(), "Triage");
            return Answer.of(Verdict.NEEDS_HUMAN);
        });

        String key = shop.run("Add a basket");

        assertThat(shop.cards.card(key).column()).isEqualTo("Triage");
        assertThat(shop.cards.comments(key)).isEmpty();
    }

    @Test
    void ofTheCardsThatItFindsOnlyOneInNeedsHumanEscalatesAndOnlyOnce() {
        List<String> keys = Stream.of("AI reviewing", "Needs Human", "Done")
                .map(column -> shop.cards
                        .add(CardEdit.builder().title("Found").column(column).build())
                        .key())
                .toList();

        shop.run();
        shop.restart();
        shop.run();

        shop.assertEscalated(keys.get(1), "A person moved the card here");
        assertThat(shop.chat.questions).hasSize(1);
        assertThat(shop.sluice().status()).hasSize(1);
    }

    @Test
    void aBoardsAutomationThatMovesTheCardWhenThePrOpensIsCorrectedOnce() {
        shop.showChecks(new Check("build", Check.State.PENDING));
        String key = shop.run("Add a basket");

        shop.cards.move(key, "In progress");
        shop.run();
        assertThat(shop.cards.card(key).column()).isEqualTo("AI reviewing");

        shop.cards.move(key, "In progress");
        shop.run();
        shop.assertEscalated(key, "its run stopped");
    }

    @Test
    void aCardDraggedToDoneIsNotMergedAndNotCalledDone() {
        String key = shop.labelled("Add a basket");

        shop.cards.move(key, "Done");
        shop.forge.mend("read");
        shop.run();

        assertThat(shop.status(key).state()).isEqualTo("abandoned");
        assertThat(shop.forge.calls("merge")).isZero();
    }

    @Test
    void aFinishedTicketThatIsQueuedAgainGetsANewPrAndIsNotDoneByItsOldOne() {
        shop.board.on("archive", real -> null);
        String key = shop.run("Add a basket");
        shop.assertDone(key);

        shop.cards.move(key, "Ready");
        shop.runToLabel(key);

        assertThat(shop.pr(key).number()).isEqualTo(2);
        assertThat(shop.repo.git("rev-list", "--count", "main..agent/t-1")).isEqualTo("1");
    }
}
