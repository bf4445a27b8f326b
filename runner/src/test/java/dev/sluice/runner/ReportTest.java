package dev.sluice.runner;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.port.Agent;
import dev.sluice.port.Failure;
import dev.sluice.port.ModelUse;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Report.Cost;
import dev.sluice.runner.Report.Day;
import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.Report.FirstPass;
import dev.sluice.runner.Report.Outcome;
import dev.sluice.runner.Report.Share;
import dev.sluice.runner.Report.Spread;
import dev.sluice.runner.Report.TicketCost;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.LongHistory;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.testing.SignOff;
import dev.sluice.workflow.Spend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Agent PASSES = Puppet.says(Verdict.PASS);

    private final MemoryBoard board = new MemoryBoard();

    @TempDir
    Path dir;

    private Rig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aNightsWorkIsToldApartAndItsTotalsAgree() {
        rig = new Rig(dir, board, project -> project);
        Instant midnight = rig.clock.instant().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1));
        rig.clock.advance(Duration.between(rig.clock.instant(), midnight.minusSeconds(60)));
        Instant start = rig.clock.instant();

        String merged = rig.add("Merged", "Todo");
        rig.answer(merged, DEVELOP, using(1000, 3, Puppet.develops(), use("large", 100, 2), use("small", 200, 1)));
        rig.pass(Duration.ofMinutes(10));
        rig.answer(merged, REVIEW, using(500, 0, PASSES, ModelUse.of("unpriced")));
        rig.forge().merge(rig.pr(merged).number());
        rig.settle();

        String canceled = rig.add("Canceled", "Todo");
        rig.answer(canceled, DEVELOP, Puppet.costing(0.5, Puppet.develops()));
        rig.answer(canceled, REVIEW, Puppet.finds("It is wrong"));
        board.delete(canceled);
        rig.pass(Duration.ofHours(2));
        String failed = rig.add("Failed", "Todo");
        rig.answer(failed, DEVELOP, Puppet.fails(Failure.AGENT_ERROR));
        rig.add("Running", "Todo");

        Report report = rig.sluice().report(start);

        assertThat(report.finished())
                .extracting(Ending::key, Ending::outcome, Ending::timeToMerge)
                .containsExactly(tuple(merged, Outcome.MERGED, Optional.of(Duration.ofMinutes(10))));
        assertThat(report.canceled()).singleElement().satisfies(ending -> {
            assertThat(ending.key()).isEqualTo(canceled);
            assertThat(ending.reason().orElseThrow()).contains("deleted");
        });
        assertThat(report.needsPerson()).extracting(TicketStatus::key).containsExactly(failed);
        assertThat(report.firstPass()).isEqualTo(new FirstPass(2, 1));
        assertThat(report.cost())
                .extracting(Cost::spend, Cost::unpricedJobs, Cost::unpricedTokens, Cost::runningJobs)
                .containsExactly(new Spend(1500, 3.5), 1, 500L, 1);
        assertThat(report.costByModel())
                .extracting(Share::name, share -> share.cost().spend())
                .containsExactly(
                        tuple("large", new Spend(333, 2)),
                        tuple("small", new Spend(667, 1)),
                        tuple("embedded agent", new Spend(0, 0.5)),
                        tuple("unpriced", new Spend(500, 0)));
        LocalDate today = LocalDate.ofInstant(midnight, ZoneOffset.UTC);
        assertThat(report.costByDay())
                .extracting(Day::date, day -> day.cost().spend().usd())
                .containsExactly(tuple(today.minusDays(1), 3.0), tuple(today, 0.5));
        assertAgrees(report);

        Report sinceMidnight = rig.sluice().report(midnight);
        assertThat(sinceMidnight.cost().spend()).isEqualTo(new Spend(500, 0.5));
        assertThat(sinceMidnight.finished().get(0).spend()).isEqualTo(new Spend(1500, 3));

        rig.clock.advance(Duration.ofMinutes(1));
        Report idle = rig.sluice().report(rig.clock.instant());
        assertThat(idle.finished()).isEmpty();
        assertThat(idle.canceled()).isEmpty();
        assertThat(idle.timeToMerge()).isEmpty();
        assertThat(idle.firstPass().reviewed()).isZero();
        assertThat(idle.cost()).isEqualTo(new Cost(Spend.NONE, 0, 0, 0, 0, 1));
        assertThat(idle.needsPerson()).hasSize(1);
        assertThat(idle.only("another").needsPerson()).isEmpty();
        assertThat(report.only("another").costByTicket()).isEmpty();
    }

    @Test
    void aFirstReviewCountsOnceEveryLensHasPassedOrOneHasFailed() throws IOException {
        Path lens = Files.writeString(dir.resolve("api.md"), "Is the API kept?");
        rig = new Rig(dir, board, project -> project.putLenses("api", lens));
        rig.agent.always(DEVELOP, Puppet.develops());

        String passing = rig.add("Passes", "Todo");
        rig.answer(passing, REVIEW, PASSES);
        assertThat(all().firstPass()).isEqualTo(new FirstPass(0, 0));
        rig.answer(passing, REVIEW, PASSES);
        assertThat(all().firstPass()).isEqualTo(new FirstPass(1, 1));

        rig.sluice().revise(Rig.PROJECT, passing, "Call it a cart");
        rig.settle();
        rig.answer(passing, REVIEW, Puppet.finds("A later round"));
        assertThat(all().firstPass()).isEqualTo(new FirstPass(1, 1));

        String crashing = rig.add("Is cut short", "Todo");
        rig.answer(crashing, REVIEW, PASSES);
        rig.answer(crashing, REVIEW, Puppet.fails(Failure.AGENT_ERROR));
        String failing = rig.add("Fails the lens", "Todo");
        rig.answer(failing, REVIEW, PASSES);
        rig.answer(failing, REVIEW, Puppet.finds("The API is broken"));

        assertThat(all().firstPass()).isEqualTo(new FirstPass(2, 1));
        assertThat(all().costByStage()).extracting(Share::name).containsExactlyInAnyOrder("develop", "review", "api");
    }

    @Test
    void aWorkflowWithNoPullRequestFinishesAsDone() {
        rig = new Rig(
                dir,
                new MemoryBoard("Drafts", "To sign", "Published"),
                project -> project.workflow(policy -> SignOff.named(policy, "sign-off")));
        String key = rig.add("A notice", "Drafts");
        assertThat(all().needsPerson()).hasSize(1);

        rig.sluice().approve(Rig.PROJECT, key);
        rig.settle();

        assertThat(all().finished()).extracting(Ending::outcome).containsExactly(Outcome.DONE);
        assertThat(all().timeToMerge()).isEmpty();
    }

    @Test
    void aLongHistoryAddsUpQuicklyAndItsOlderJobsHaveNoModel() {
        rig = new Rig(dir, board, project -> project);
        rig.agent.always(DEVELOP, Puppet.develops()).always(REVIEW, PASSES);
        rig.forge().merge(rig.pr(rig.add("Merged", "Todo")).number());
        rig.settle();
        try (Database database = StateFolder.open(rig.state).connect()) {
            LongHistory.grow(database, 500);
            assertThat(database.<Integer>read(sql -> sql.fetchCount(DSL.table("journal"))))
                    .isGreaterThanOrEqualTo(50_000);
        }

        long began = System.nanoTime();
        Report report = all();
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(20));

        assertThat(report.finished()).hasSize(501);
        assertThat(report.firstPass()).isEqualTo(new FirstPass(501, 501));
        // The first ticket took no time, and its copies from 1 to 500 minutes.
        assertThat(report.timeToMerge())
                .contains(new Spread(501, minutes(0), minutes(125), minutes(250), minutes(375), minutes(500)));
        assertThat(report.costByModel()).extracting(Share::name).contains("unknown");
        assertAgrees(report);
    }

    private void assertAgrees(Report report) {
        Spend total = report.cost().spend();
        for (Stream<Spend> parts : List.of(
                report.costByDay().stream().map(day -> day.cost().spend()),
                report.costByTicket().stream().map(TicketCost::cost).map(Cost::spend),
                report.costByStage().stream().map(Share::cost).map(Cost::spend),
                report.costByModel().stream().map(Share::cost).map(Cost::spend),
                rig.sluice().status().stream().map(TicketStatus::spend))) {
            Spend sum = parts.reduce(Spend.NONE, Spend::plus);
            assertThat(sum.tokens()).isEqualTo(total.tokens());
            assertThat(sum.usd()).isCloseTo(total.usd(), within(1e-6));
        }
    }

    private Report all() {
        return rig.sluice().report(Instant.EPOCH);
    }

    private static Duration minutes(int count) {
        return Duration.ofMinutes(count);
    }

    private static ModelUse use(String model, long tokens, double usd) {
        return new ModelUse(model, tokens, usd);
    }

    private static Agent using(long tokens, double usd, Agent agent, ModelUse... models) {
        return call -> agent.run(call).toBuilder()
                .tokens(tokens)
                .costUsd(usd)
                .addModels(models)
                .build();
    }
}
