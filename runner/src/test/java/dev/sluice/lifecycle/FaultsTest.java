package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Card;
import dev.sluice.port.Failure;
import dev.sluice.port.Listing;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Services and agents that misbehave while a run goes on. */
class FaultsTest extends ShopTest {
    @Test
    void aMergeThatWaitsForARateLimitOrAPauseGoesBackThroughTheGatesAndUsesNoAttempt() {
        shop.policy.maxRetries(0);
        shop.forge.once("merge", real -> {
            throw ServiceException.rateLimited("slow down", Duration.ofMinutes(10));
        });
        String key = shop.add("Add a basket");
        shop.tickUntil(() -> shop.forge.calls("merge") == 1);

        AtomicInteger reads = new AtomicInteger();
        shop.showPrs(pr -> {
            if (shop.rows(key).stream().filter("inspect"::equals).count() == 2 && reads.getAndIncrement() == 0) {
                shop.sluice().pause();
            }
            return pr;
        });
        shop.runAfter(LONG);
        shop.assertWaits(key, "ai_reviewing", "to be resumed");

        shop.skip(LONG);
        shop.sluice().resume();
        shop.run();

        shop.assertDone(key);
        assertThat(shop.forge.calls("merge")).isEqualTo(2);
        assertThat(shop.rows(key))
                .containsSubsequence("merge rate-limited", "gates read too long ago")
                .doesNotContain("not merged");
    }

    @Test
    void aPrThatIsMergedBeforeSluiceHearsOfItIsAdoptedThoughTheForgesClockIsBehind() {
        shop.forge.once("open", real -> {
            PullRequest pr = (PullRequest) Objects.requireNonNull(real.call());
            shop.pulls.merge(pr.number(), pr.head(), "By hand", "");
            throw new ServiceException(ServiceException.Kind.TIMED_OUT, "no reply");
        });
        shop.forge.on(
                "onBranch",
                real -> ((List<?>) Objects.requireNonNull(real.call()))
                        .stream()
                                .map(PullRequest.class::cast)
                                .map(pr -> pr.toBuilder()
                                        .createdAt(pr.createdAt().minus(Duration.ofDays(1)))
                                        .build())
                                .toList());

        String key = shop.run("Add a basket");

        assertThat(shop.forge.calls("open")).isOne();
        shop.assertDone(key);
    }

    @Test
    void aCardThatCannotBeReadKeepsNoOtherFromMerging() {
        String unreadable = shop.labelled("Basket");
        String other = shop.labelled("Checkout");
        String id = shop.cards.card(unreadable).id();
        shop.board.on("read", real -> {
            List<Card> cards = ((Listing) Objects.requireNonNull(real.call())).cards();
            return cards.stream().anyMatch(card -> card.id().equals(id))
                    ? Listing.builder()
                            .putUnreadable(id, "corrupt")
                            .cards(cards.stream()
                                    .filter(card -> !card.id().equals(id))
                                    .toList())
                            .build()
                    : Listing.of(cards);
        });
        shop.forge.mend("read");

        shop.tick();
        shop.assertWaits(other, "ai_reviewing", "the merge of " + unreadable);
        shop.skip(Duration.ofMinutes(5));
        shop.tick();

        shop.assertDone(other);
        assertThat(shop.pr(unreadable).state()).isEqualTo(PullRequest.State.OPEN);
    }

    @Test
    void aWriteThatLandsLateIsUndoneAndStartsNoSecondRun() {
        shop.next(Stage.PLAN, Verdict.NEEDS_HUMAN, "Which basket?");
        shop.board.once("move", real -> {
            shop.skip(Duration.ofSeconds(1));
            throw new ServiceException(ServiceException.Kind.TIMED_OUT, "no reply");
        });
        String key = shop.run("Add a basket");

        shop.cards.move(key, "Planning");
        shop.runAfter(Duration.ofSeconds(90));

        shop.assertWaits(key, "needs_human", "Which basket?");
        assertThat(shop.cards.card(key).column()).isEqualTo("Needs Human");
        assertThat(shop.cards.comments(key)).last().asString().contains("Planning timed out");
        assertThat(shop.chat.questions).hasSize(1);
    }

    @Test
    void anAutomationThatKeepsQueueingACardIsStoppedAtTheFourthTime() {
        shop.always(Stage.PREVALIDATE, job -> Answer.of(Verdict.NEEDS_HUMAN));
        String key = shop.run("Add a basket");

        for (int drags = 0; drags < 4; drags++) {
            shop.cards.move(key, "Ready");
            shop.run();
        }

        shop.assertWaits(key, "ready", "another try at");
        assertThat(shop.assignments).hasSize(4);
        assertThat(shop.chat.alerts).singleElement().asString().contains("a fourth time");
    }

    @Test
    void anExpiredLoginHoldsDispatchWithOneAlertAndFailsNoTicket() {
        shop.policy.maxDefers(1);
        shop.always(Stage.PREVALIDATE, job -> Answer.failed(Failure.AUTH, "please log in"));
        List<String> keys = List.of(shop.add("One"), shop.add("Two"));

        shop.tick();
        shop.skip(Duration.ofMinutes(5));
        shop.tick();

        keys.forEach(key -> shop.assertWaits(key, "ready", "please log in"));
        assertThat(shop.assignments).hasSize(2);
        assertThat(shop.chat.alerts).hasSize(1);
    }

    @Test
    void aPullRequestThatWasClosedBeforeItsOpeningWasAnsweredIsAdoptedThoughTheClockWentBack() {
        shop.during(Stage.DEVELOP, () -> shop.skip(Duration.ofHours(-1)));
        shop.forge.once("open", real -> {
            real.call();
            shop.pulls.close(1);
            throw new ServiceException(ServiceException.Kind.TIMED_OUT, "no reply");
        });

        String key = shop.run("Add a basket");

        shop.assertEscalated(key, "closed without a merge");
        assertThat(shop.pr(key).number()).isEqualTo(1);
    }
}
