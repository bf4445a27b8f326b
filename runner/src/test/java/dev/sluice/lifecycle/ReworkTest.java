package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.Failure;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.Puppet;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Requests for changes, red CI and conflicts. */
class ReworkTest extends ShopTest {
    private static final String FILE = "prices.txt";

    @Test
    void oneReviewTriggersOneReworkAcrossRestartsAndAPersonsCommitSurvivesIt() {
        String key = shop.labelled("Add a basket");
        shop.repo.commit("agent/t-1", "theirs.txt", "by hand");
        shop.forge.on("unresolvedThreads", real -> List.of("T-1.txt:1 Why a job number?"));
        shop.showPrs(pr -> pr.toBuilder()
                .addChangeRequests(new ChangeRequest("r1", "owner", "Call it a cart"))
                .build());

        shop.run();
        shop.restart();
        shop.runAfter(LONG);

        shop.assertWaits(key, "ai_reviewing", "no changes requested");
        assertThat(shop.prompts(Stage.DEVELOP))
                .hasSize(2)
                .last()
                .asString()
                .contains("Call it a cart", "Why a job number?");
        assertThat(shop.prompts(Stage.REVIEW)).hasSize(2);
        assertThat(shop.prComments(key))
                .filteredOn(comment -> comment.contains("makes the requested changes"))
                .singleElement()
                .asString()
                .contains(".txt");

        shop.forge.mend("read");
        shop.run();
        shop.assertDone(key);
        assertThat(shop.pr(key).number()).isOne();
        assertThat(shop.repo.show("main", "theirs.txt")).isEqualTo("by hand");
    }

    @Test
    void reviseSendsThePrBackWithoutItsLabelAndWithoutANewPlan() {
        String key = shop.labelled("Add a basket");
        shop.during(Stage.REVIEW, () -> assertThat(shop.pr(key).labels()).isEmpty());
        shop.forge.mend("read");

        shop.sluice().revise(Shop.NAME, key, "Call it a cart");
        shop.run();

        shop.assertDone(key);
        assertThat(shop.prompts(Stage.DEVELOP)).hasSize(2).last().asString().contains("Call it a cart");
        assertThat(shop.prompts(Stage.PLAN)).hasSize(1);
    }

    @Test
    void ciThatIsAlwaysRedStopsAtTheCapWithOneAlertAndIsNeverReviewed() {
        shop.showChecks(new Check("build", Check.State.FAILED));
        shop.forge.on("failingOutput", real -> Map.of("build", "BasketTest failed at line 9"));

        String key = shop.run("Add a basket");
        shop.restart();
        shop.runAfter(LONG);

        shop.assertEscalated(key, "These checks failed: build");
        assertThat(shop.prompts(Stage.DEVELOP)).hasSize(3).last().asString().contains("BasketTest failed at line 9");
        assertThat(shop.prompts(Stage.REVIEW)).isEmpty();
        assertThat(shop.chat.questions).hasSize(1);
        assertThat(shop.chat.alerts).isEmpty();
    }

    @Test
    void aRetriedReworkStillNamesTheFailingCheckThoughTheForgeHasNoOutput() {
        shop.showChecks(new Check("end-to-end", Check.State.FAILED));
        shop.forge.on("failingOutput", real -> Map.of());
        shop.always(
                Stage.DEVELOP,
                job -> shop.prompts(Stage.DEVELOP).size() == 1
                        ? Shop.write(job, "basket.txt", "x")
                        : Puppet.fails(Failure.AGENT_ERROR).run(job));
        String key = shop.run("Add a basket");

        shop.sluice().retry(Shop.NAME, key);
        shop.run();

        assertThat(shop.prompts(Stage.DEVELOP)).hasSize(3).last().asString().contains("end-to-end");
    }

    @Test
    void theLocalForgesCheckCommandSendsRedCiBackAndGatesTheMerge() {
        shop.project
                .forge(Optional.empty())
                .checkCommand("test ! -f first.txt || test -f fixed.txt || { echo error $((6 * 7)); exit 1; }");
        shop.policy.requiredChecks(Optional.empty());
        shop.always(
                Stage.DEVELOP,
                job -> Shop.write(job, job.prompt().contains("error 42") ? "fixed.txt" : "first.txt", "x"));

        String key = shop.run("Add a basket");

        shop.assertDone(key);
        assertThat(shop.repo.files("main")).contains("first.txt", "fixed.txt");
        assertThat(shop.prompts(Stage.REVIEW)).hasSize(1);
    }

    @Test
    void aNewHeadWhileCiIsAwaitedStartsTheWaitAfreshAndIsWhatGetsReviewed() {
        shop.showChecks(new Check("build", Check.State.PENDING));
        String key = shop.run("Add a basket");
        shop.skip(Duration.ofMinutes(50));
        shop.repo.commit("agent/t-1", "theirs.txt", "by hand");
        shop.run();

        shop.runAfter(Duration.ofMinutes(50));
        shop.assertWaits(key, "ai_reviewing", "CI (build)");
        shop.showChecks(new Check("build", Check.State.PASSED));
        shop.run();

        shop.assertDone(key);
        assertThat(shop.prompts(Stage.REVIEW)).singleElement().asString().contains("theirs.txt");
    }

    @Test
    void aPushDuringTheReviewIsReviewedToo() {
        shop.during(Stage.REVIEW, () -> shop.repo.commit("agent/t-1", "theirs.txt", "by hand"));

        shop.assertDone(shop.run("Add a basket"));
        assertThat(shop.prompts(Stage.REVIEW)).hasSize(2).last().asString().contains("theirs.txt");
    }

    @Test
    void aBranchThatMustBeUpToDateGetsTheBaseAndKeepsItsVerdict() {
        String key = shop.labelled("Add a basket");
        String reviewed = shop.pr(key).head();
        int calls = shop.assignments.size();
        String base = shop.repo.commit("main", "news.txt", "news");
        shop.showPrs(pr -> pr.head().equals(reviewed)
                ? pr.toBuilder().mergeability(Mergeability.BEHIND).build()
                : pr);

        shop.run();

        shop.assertDone(key);
        assertThat(shop.repo.git("log", "-1", "--format=%P", shop.pr(key).head()))
                .isEqualTo(reviewed + " " + base);
        assertThat(shop.assignments).hasSize(calls);
    }

    @Test
    void anAgentThatLeavesConflictMarkersPushesNothingAndEscalatesAtTheCap() {
        String key = shop.labelled("Add a basket");
        String reviewed = shop.pr(key).head();
        shop.repo.commit("main", "T-1.txt", "a rival\n");
        shop.always(Stage.DEVELOP, job -> Answer.of(Verdict.DONE));
        shop.forge.mend("read");

        shop.run();

        shop.assertEscalated(key, "left conflict markers in T-1.txt");
        assertThat(shop.prompts(Stage.DEVELOP)).hasSize(3);
        assertThat(shop.repo.head("agent/t-1")).isEqualTo(reviewed);
    }

    @Test
    void tenTicketsOnOneFileAllReachDoneAndOnlyTheConflictCostsExtraCalls() {
        shop.repo.commit(
                "main",
                FILE,
                IntStream.range(0, 100).mapToObj(line -> "line " + line + "\n").collect(Collectors.joining()));
        shop.always(Stage.DEVELOP, ReworkTest::editOwnLine);
        shop.project.slots(4);
        shop.showPrs(pr -> pr.toBuilder().mergeability(Mergeability.BLOCKED).build());
        List<String> keys = IntStream.rangeClosed(1, 10)
                .mapToObj(number -> shop.add("Edit " + number))
                .toList();
        shop.run();
        assertThat(shop.assignments).hasSize(50);

        shop.forge.mend("read");
        shop.run();

        keys.forEach(shop::assertDone);
        assertThat(shop.repo.show("main", FILE)).contains(keys).contains("line 90 by T-10 and T-9\n");
        assertThat(shop.assignments.subList(50, shop.assignments.size()))
                .extracting(Assignment::ticket, Assignment::stage)
                .containsExactly(tuple("T-10", Stage.DEVELOP), tuple("T-10", Stage.REVIEW));
        String everythingPushed = shop.repo.git("cat-file", "--batch-all-objects", "--batch");
        assertThat(everythingPushed).contains("line 90 by T-10\n").doesNotContain("<<<<<<<", ">>>>>>>");
    }

    /** The ninth and tenth tickets edit the same line. */
    private static Answer editOwnLine(Assignment job) throws IOException {
        String text = Files.readString(job.worktree().resolve(FILE));
        String line = "line " + 10 * Math.min(9, Integer.parseInt(job.ticket().substring(2)));
        return Shop.write(
                job,
                FILE,
                text.contains("<<<<<<<")
                        ? text.replaceAll("(?s)<<<<<<<.*>>>>>>>[^\n]*", line + " by T-10 and T-9")
                        : text.replace(line + "\n", line + " by " + job.ticket() + "\n"));
    }
}
