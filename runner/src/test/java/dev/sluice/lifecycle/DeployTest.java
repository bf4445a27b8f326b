package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.Verify;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** The deploy watch. */
class DeployTest extends ShopTest {
    private static final Verify BY_AGENT = Verify.of(Verify.Type.AGENT, "cat version.txt");

    @Test
    void aFailedDeployIsAnsweredWithASecondPrAndThenDone() {
        shop.project.verify(BY_AGENT);
        shop.next(Stage.WATCH, Verdict.FAILED, "The basket page gives 500");
        String key = shop.run("Add a basket");
        shop.restart();
        shop.runAfter(LONG);

        shop.assertEscalated(key, "The basket page gives 500");
        assertThat(shop.moves(key)).endsWith("Building & Deploying", "Needs Human");
        assertThat(shop.pr(key).labels()).contains("echo:deploy-checked");
        assertThat(shop.prompts(Stage.WATCH)).singleElement().asString().contains(shop.repo.head("main"));
        assertThat(shop.board.calls("close")).isZero();

        shop.chat.reply(0, "Add the missing migration");
        shop.run();

        shop.assertDone(key);
        assertThat(shop.pr(key).number()).isEqualTo(2);
        assertThat(shop.pulls.read(Set.of(1L)).get(0).labels()).isEmpty();
        assertThat(shop.prompts(Stage.DEVELOP).get(1)).contains("Add the missing migration", "gives 500");
        assertThat(shop.prompts(Stage.WATCH)).hasSize(2).last().asString().contains(shop.repo.head("main"));
    }

    @Test
    void aWatchThatTimesOutStandsDownOrDiesIsNeverDoneAndEachCanBeRetried() {
        shop.project.verify(Verify.builder()
                .type(Verify.Type.COMMAND)
                .command("false")
                .timeout(Duration.ofMillis(300))
                .build());
        String key = shop.run("Add a basket");
        shop.assertEscalated(key, "ran out of time");

        shop.next(Stage.WATCH, Verdict.STOOD_DOWN, "I can't reach it");
        retry(key, BY_AGENT);
        shop.assertEscalated(key, "stood down");

        shop.next(Stage.WATCH, Shop.UNTIL_STOPPED);
        shop.sluice().retry(Shop.NAME, key);
        shop.tickUntil(() -> shop.prompts(Stage.WATCH).size() == 2);
        shop.restart();
        shop.run();
        shop.assertEscalated(key, "ended without a verdict");
        assertThat(shop.board.calls("close")).isZero();

        retry(key, BY_AGENT);
        shop.assertDone(key);
        assertThat(shop.prompts(Stage.DEVELOP)).hasSize(1);
    }

    private void retry(String key, Verify verify) {
        shop.project.verify(verify);
        shop.restart();
        shop.sluice().retry(Shop.NAME, key);
        shop.run();
    }

    @Test
    void mergesWaitForAWatchAndForItsFailureToBeAnsweredButOtherWorkGoesOn() {
        CountDownLatch verdictDue = new CountDownLatch(1);
        shop.project.verify(BY_AGENT).slots(1);
        shop.next(Stage.WATCH, job -> {
            verdictDue.await();
            throw new IllegalStateException("the check threw");
        });
        String first = shop.add("Basket");
        String second = shop.add("Checkout");

        shop.tickUntil(() -> shop.forge.calls("addLabel") == 2);
        shop.assertWaits(second, "ai_reviewing", "the deploy of " + first);
        verdictDue.countDown();
        shop.run();
        shop.assertEscalated(first, "the check threw");
        shop.assertWaits(second, "ai_reviewing", "failed deploy of " + first);

        shop.policy.waitForDeploy(false);
        shop.restart();
        shop.run();
        shop.assertDone(second);
    }

    @Test
    void aHeldPrThatAPersonMergesIsWatched() {
        shop.project.verify(BY_AGENT);
        shop.next(Stage.REVIEW, job -> Answer.failed(Failure.AGENT_ERROR, "crashed"));
        String key = shop.run("Add a basket");
        shop.assertEscalated(key, "crashed");

        shop.pulls.merge(1);
        shop.run();

        shop.assertDone(key);
        assertThat(shop.moves(key)).endsWith("Needs Human", "Building & Deploying", "Done");
        assertThat(shop.cards.comments(key)).last().asString().contains("deploy was verified");
    }

    @Test
    void aCardThatTheBoardMovesToDoneOnMergeFreesNoTicketBeforeItsDeployIsVerified() {
        shop.project.verify(BY_AGENT);
        shop.next(Stage.WATCH, Verdict.FAILED, "Still the old release");
        String key = shop.labelled("Add a basket");
        String blocked = shop.cards
                .add(CardEdit.builder()
                        .title("Checkout")
                        .blockedBy(List.of(key))
                        .build())
                .key();

        shop.cards.move(key, "Done");
        shop.run();
        shop.pulls.merge(1);
        shop.run();

        assertThat(shop.assignments).noneMatch(job -> job.ticket().equals(blocked));
        shop.assertWaits(blocked, "ready", "T-1 needs a person");
    }

    @Test
    void aCardThatTheBoardMovesToDoneOnMergeIsStillWatchedAndEscalates() {
        shop.project.verify(BY_AGENT);
        shop.next(Stage.WATCH, Verdict.FAILED, "Still the old release");
        String key = shop.labelled("Add a basket");

        shop.cards.move(key, "Done");
        shop.run();
        shop.pulls.merge(1);
        shop.run();

        shop.assertEscalated(key, "Still the old release");
        assertThat(shop.cards.card(key).archived()).isFalse();
    }
}
