package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Card;
import dev.sluice.port.Check;
import dev.sluice.port.Check.State;
import dev.sluice.port.MergeGate;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The gates and the merge. */
class MergeTest extends ShopTest {
    private static final Check BUILD = new Check("build", State.PASSED);

    private void assertNotMerged() {
        assertThat(shop.repo.files("main")).containsExactly("README.md");
    }

    @Test
    void eachGateHoldsByNameAndARetryMergesWithoutAnotherAgentCall() {
        shop.policy.requiredChecks(List.of("build")).maxChangedLines(1);
        shop.next(Stage.DEVELOP, job -> Shop.write(job, "T-1.txt", "one\ntwo\n"));
        shop.showPrs(pr -> pr.toBuilder().addChecks(BUILD).build());
        String key = shop.run("Add a basket");
        int calls = shop.assignments.size();
        shop.assertEscalated(key, "\"size within the cap\": it changes 2 lines");

        shop.policy.maxChangedLines(2);
        shop.project.protectedPaths(List.of("*.txt"));
        shop.restart();
        retry(key, "\"no protected path touched\": it changes: T-1.txt");

        shop.project.protectedPaths(List.of());
        shop.restart();
        shop.showChecks(new Check("build", State.SKIPPED));
        retry(key, "\"required checks present\": skipped: build");

        shop.showPrs(pr -> pr.toBuilder().addChecks(BUILD).draft(true).build());
        retry(key, "\"PR open and not a draft\"");
        assertThat(shop.forge.calls("merge")).isZero();

        shop.showChecks(BUILD, new Check("optional", State.SKIPPED));
        shop.sluice().retry(Shop.NAME, key);
        shop.run();
        shop.assertDone(key);
        assertThat(shop.assignments).hasSize(calls);
    }

    private void retry(String key, String hold) {
        shop.sluice().retry(Shop.NAME, key);
        shop.run();
        shop.assertEscalated(key, hold);
    }

    @Test
    void aPushAfterTheLabelIsReportedAndNeverMerged() {
        String key = shop.labelled("Add a basket");
        String late = shop.repo.commit("agent/t-1", "late.txt", "unreviewed");

        shop.forge.mend("read");
        shop.run();
        retry(key, "\"head is the labelled commit\"");

        assertNotMerged();
        assertThat(shop.pr(key).labels()).isEmpty();
        assertThat(shop.prComments(key)).last().asString().contains(late + " was pushed after the review");
    }

    @Test
    void aPushBetweenTheGatesAndTheMergeCallIsNeverMerged() {
        shop.forge.once("merge", real -> {
            shop.repo.commit("agent/t-1", "late.txt", "unreviewed");
            return real.call();
        });

        shop.assertEscalated(shop.run("Add a basket"), "head is the labelled commit");
        assertNotMerged();
    }

    @Test
    void removingTheLabelHoldsThePrAndAPersonsMergeThenFinishesIt() {
        String key = shop.labelled("Add a basket");
        shop.run();

        shop.pulls.removeLabel(1, "echo:merge-ready");
        shop.forge.mend("read");
        shop.run();
        shop.assertEscalated(key, "merge-ready label still on");

        shop.pulls.merge(1);
        shop.run();
        shop.assertDone(key);
        assertThat(shop.moves(key)).endsWith("Needs Human", "Done");
    }

    @Test
    void noChecksAtAllIsNotGreen() {
        shop.policy.requiredChecks(Optional.empty());

        String key = shop.run("Add a basket");
        shop.assertWaits(key, "ai_reviewing", "set checks.required to []");
        shop.runAfter(Duration.ofHours(1));

        shop.assertEscalated(key, "no check has passed");
        assertThat(shop.prompts(Stage.REVIEW)).isEmpty();
    }

    @Test
    void aRequiredCheckThatRegistersLateIsWaitedForEvenAcrossALongDowntime() {
        shop.policy.requiredChecks(List.of("build", "e2e"));
        shop.showChecks(BUILD);
        String key = shop.run("Add a basket");
        shop.runAfter(Duration.ofMinutes(1));
        shop.assertWaits(key, "ai_reviewing", "e2e");

        shop.restart();
        shop.showChecks(BUILD, new Check("e2e", State.PASSED));
        shop.runAfter(Duration.ofHours(5));

        shop.assertDone(key);
    }

    @Test
    void aCheckThatNeverEndsIsHeldAtTheLimitWhileOthersMerge() {
        shop.project.slots(1);
        shop.showPrs(pr -> pr.number() == 1 && !pr.labels().isEmpty()
                ? pr.toBuilder().addChecks(new Check("slow", State.PENDING)).build()
                : pr);
        String slow = shop.add("Basket");
        String quick = shop.run("Checkout");

        shop.assertDone(quick);
        shop.assertWaits(slow, "ai_reviewing", "\"checks passed\" (slow)");
        shop.runAfter(Duration.ofHours(1));

        shop.assertEscalated(slow, "at the time limit, pending: slow");
    }

    @Test
    void aMissingApprovalWaitsWithNoLimitAndAPauseHoldsTheMerge() {
        String key = shop.labelled("Add a basket");
        shop.runAfter(Duration.ofDays(30));
        shop.assertWaits(key, "ai_reviewing", "required approvals given");
        assertThat(shop.sluice().explain(Shop.NAME, key).guards())
                .containsExactly("'turn to merge' needs: required approvals given");
        assertThat(shop.chat.alerts).isEmpty();

        shop.sluice().pause();
        shop.forge.mend("read");
        shop.run();
        shop.assertWaits(key, "ai_reviewing", "to be resumed");
        assertNotMerged();

        shop.sluice().resume();
        shop.tick();
        shop.assertDone(key);
    }

    @Test
    void aMergeCallThatAnswersAndMergesNothingIsNeverDone() {
        shop.forge.on("merge", real -> null);

        String key = shop.run("Add a basket");
        shop.assertWaits(key, "ai_reviewing", "another try");
        for (int retries = 0; retries < 3; retries++) {
            shop.runAfter(LONG);
        }

        shop.assertEscalated(key, "still open after 4 attempts");
        assertThat(shop.board.calls("close")).isZero();
    }

    @Test
    void aMergeWhoseReplyIsLostIsFoundAndAFailedCleanUpIsRetried() {
        shop.forge.on("merge", real -> {
            real.call();
            throw new ServiceException(ServiceException.Kind.TIMED_OUT, "no reply");
        });
        shop.forge.fail("deleteBranch", ServiceException.Kind.UNAVAILABLE);
        String key = shop.add("Add a basket");

        shop.tickUntil(() -> shop.cards.card(key).archived());
        shop.assertDone(key);
        assertThat(shop.repo.hasBranch("agent/t-1")).isTrue();

        shop.forge.mend("deleteBranch");
        shop.runAfter(LONG);
        assertThat(shop.repo.hasBranch("agent/t-1")).isFalse();
        assertThat(shop.forge.calls("merge")).isOne();
    }

    @Test
    void aHostsGateThatThrowsIsAskedAgainAndOneThatObjectsHolds() {
        Queue<Supplier<Optional<String>>> answers = new ConcurrentLinkedQueue<>();
        answers.add(() -> {
            throw new IllegalStateException("the calendar is down");
        });
        answers.add(() -> Optional.of("it is Friday"));
        shop.project.addMergeGates(new MergeGate() {
            @Override
            public String name() {
                return "freeze";
            }

            @Override
            public Optional<String> objection(Card card, PullRequest pullRequest) {
                return answers.remove().get();
            }
        });

        String key = shop.run("Add a basket");
        shop.assertWaits(key, "ai_reviewing", "the calendar is down");
        shop.runAfter(LONG);

        shop.assertEscalated(key, "\"freeze\": it is Friday");
        assertThat(shop.forge.calls("merge")).isZero();
    }

    @Test
    void anIssueThatStaysOpenIsNotDoneAndAnUnwritableNoteIsOnlyReported() throws IOException {
        shop.project.notes(Files.createFile(shop.dir.resolve("not-a-folder")));
        shop.board.once("close", real -> false);

        String key = shop.run("Add a basket");
        shop.assertWaits(key, "ai_reviewing", "another try");
        assertThat(shop.cards.card(key).archived()).isFalse();
        shop.restart();
        shop.runAfter(LONG);

        shop.assertDone(key);
        assertThat(shop.chat.alerts).singleElement().asString().contains("write the run note");
    }
}
