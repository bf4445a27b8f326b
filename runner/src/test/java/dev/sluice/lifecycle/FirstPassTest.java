package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Report;
import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.Report.FirstPass;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The report on the lifecycle, whose refuters have the last word on a review. */
class FirstPassTest extends ShopTest {
    @Test
    void onlyABlockingFindingThatStandsFailsTheFirstReview() {
        String refuted = review("Refuted", Verdict.REFUTED, Verdict.CONFIRMED);
        assertThat(report().firstPass()).isEqualTo(new FirstPass(1, 1));

        String confirmed = review("Confirmed", Verdict.CONFIRMED, Verdict.REFUTED);

        assertThat(report().firstPass()).isEqualTo(new FirstPass(2, 1));
        assertThat(report().finished()).extracting(Ending::key).containsExactly(confirmed, refuted);
        assertThat(report().timeToMerge().orElseThrow().count()).isEqualTo(2);
    }

    @Test
    void aCardThatAPersonDraggedToDoneHasNotFinished() {
        shop.next(Stage.PLAN, Verdict.NEEDS_HUMAN, "Which currency?");
        String key = shop.run("Show prices");

        shop.cards.move(key, "Done");
        shop.run();

        assertThat(report().finished()).isEmpty();
        assertThat(report().needsPerson()).isEmpty();
        assertThat(report().canceled()).extracting(Ending::key).containsExactly(key);
    }

    private String review(String title, Verdict onTheFault, Verdict onTheRemark) {
        shop.next(
                Stage.REVIEW,
                job -> Answer.builder()
                        .verdict(Verdict.FAIL)
                        .addFindings(new Finding("A fault", "", true), new Finding("A remark", "", false))
                        .build());
        shop.next(Stage.REFUTE, onTheFault, "");
        shop.next(Stage.REFUTE, onTheRemark, "");
        String key = shop.run(title);
        shop.assertDone(key);
        return key;
    }

    private Report report() {
        return shop.sluice().report(Instant.EPOCH);
    }
}
