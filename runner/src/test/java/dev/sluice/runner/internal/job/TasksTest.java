package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Card;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** A workflow's own tasks and a project's lenses, from their orders to their results. */
class TasksTest extends JobsFixture {
    private static final Task TRIAGE = Task.like(Stage.PREVALIDATE, "triage", "Is {{key}} a docs ticket?");
    private static final Task DOCS = Task.like(Stage.DEVELOP, "docs", "Change only docs/.");

    @Test
    void aTaskHasTheVerdictsAndAccessOfTheStageThatItIsLike() {
        agent("echo stray >stray.txt; answer defer");
        JobResult deferred = run(request(order(TRIAGE)));
        agent("answer done");
        JobResult invalid = run(request(order(TRIAGE)));

        assertThat(prompt()).contains("Is T-1 a docs ticket?", "Add a cart");
        assertThat(answer(deferred).verdict()).contains(Verdict.DEFER);
        assertThat(deferred.differsFromBase()).isFalse();
        assertThat(answer(invalid).failure()).contains(Failure.SCHEMA_INVALID);
    }

    @Test
    void aTasksNameReachesItsAgentItsHooksAndItsCommit() {
        String trace = "echo \"$SLUICE_STAGE $SLUICE_TASK\" >>\"$T/names\"";
        project.hooks(
                Hooks.builder().beforeRun(script(trace)).afterRun(script(trace)).build());
        agent(trace + "; echo text >guide.md; answer done");
        JobResult written = run(request(order(DOCS)));
        agent("git log -1 --format=%s >\"$T/subject\"; answer pass");
        run(Stage.REVIEW);

        assertThat(publishedFiles(written)).contains("guide.md");
        assertThat(lines("subject")).containsExactly("T-1: Add a cart (docs)");
        assertThat(lines("names"))
                .containsExactly("develop docs", "develop docs", "develop docs", "review review", "review review");
    }

    @Test
    void aTasksCommitIsKnownForItsCardsAfterTheStateIsLost() {
        agent("echo text >guide.md; answer done");
        publishedFiles(run(request(order(DOCS))));
        Disk.delete(root.resolve("state folder"));

        assertThat(records().examine(claim("Add a cart"))).isEqualTo(Claim.Authorship.UNRECORDED);
        assertThat(records().examine(claim("Add a"))).isEqualTo(Claim.Authorship.ANOTHER_CARDS);
    }

    private Claim claim(String title) {
        Card card = Card.builder()
                .id("1")
                .key("T-1")
                .title(title)
                .column("Todo")
                .branch(BRANCH)
                .createdAt(Instant.EPOCH)
                .build();
        return new Claim(card, order(DOCS).number(1).build(), UUID.randomUUID(), Instant.now(), false);
    }

    @Test
    void aTicketsTextStaysTextEvenWhereATaskQuotesIt() {
        Task quoting = Task.like(Stage.DEVELOP, "docs", "Document {{title}}.");

        run(request(order(quoting).brief(new Brief("T-1", "{{base}} {{#x}}", "{{> answer}}"))));

        assertThat(prompt()).contains("Document {{base}} {{#x}}.", "{{> answer}}");
    }

    @Test
    void aTaskWithABrokenPromptCallsNoAgent() {
        JobResult result = run(request(order(Task.like(Stage.DEVELOP, "docs", "Document {{titel}}."))));

        assertThat(answer(result).text()).startsWith("the docs prompt uses the unknown variable 'titel'");
        assertThat(lines("calls")).isEmpty();
    }

    @Test
    void aOneLineLensIsAWholeReviewWhateverReplacesTheBuiltInOne() throws IOException {
        agent("echo cart >cart.txt; answer done");
        run(Stage.DEVELOP);
        project.putLenses("changelog", Files.writeString(root.resolve("lens.md"), "\uFEFFIs it in the changelog?\r\n"));
        project.putPrompts(Stage.REVIEW, Files.writeString(root.resolve("review.md"), "The project's own review"));
        agent("""
                echo "$SLUICE_STAGE $SLUICE_TASK $SLUICE_LENS" >"$T/names"
                echo '{"verdict": "fail", "findings": ["No entry"]}' >"$SLUICE_ANSWER"
                """);

        JobResult result = run(request(order(Task.lens("changelog"))));

        assertThat(lines("names")).containsExactly("review changelog changelog");
        assertThat(prompt())
                .contains("\nIs it in the changelog?\n", "Your lens is changelog", "+cart", "Add a cart", "`fail`")
                .doesNotContain("Correctness:", "Tests:", "Security:", "The project's own review");
        assertThat(answer(result).findings()).extracting("title").containsExactly("No entry");
    }

    @Test
    void aLensThatHasLeftTheConfigurationIsRefusedForGood() {
        JobRequest request = request(order(Task.lens("changelog")));

        assertThatThrownBy(() -> open().start(request, () -> true))
                .isInstanceOfSatisfying(
                        ServiceException.class,
                        refusal -> assertThat(refusal.kind()).isEqualTo(ServiceException.Kind.REJECTED))
                .hasMessage("the lens 'changelog' is no longer in review.lenses of project shop");
        assertThat(lines("calls")).isEmpty();
    }

    @Test
    void aJobThatBeganBeforeTasksHadNamesIsStillCollected() throws IOException {
        agent("echo cart >cart.txt; hold; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        awaitHeld();
        var start = jobFolder(request).resolve("1-start.json");
        String older = Files.readString(start).replace("\"task\":null,", "");
        assertThat(older).doesNotContain("\"task\"");
        Files.writeString(start, older);
        release();

        assertThat(publishedFiles(finish(request))).contains("cart.txt");
    }

    private JobOrder.Builder order(Task task) {
        return order(task.like()).task(task);
    }
}
