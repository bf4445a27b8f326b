package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.Answer;
import dev.sluice.port.Card;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.WorkflowType;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoardTest {
    private static final String FIRST = "/tickets/shop/T-1";

    @TempDir
    Path dir;

    private Served site;

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void theBoardTheJsonAndTheMetricsAgreeOnStateAndCost() throws IOException {
        site = Served.pipeline(dir);
        assertThat(site.get("/metrics").body())
                .contains(
                        "sluice_tickets{project=\"shop\",state=\"failed\"} 0.0",
                        "sluice_transitions_total{from=\"running\",project=\"shop\",to=\"failed\"} 0.0",
                        "sluice_alerts_total{project=\"shop\"} 0.0");
        site.answer(
                site.add("Grüße ✓", "Todo"),
                Stage.DEVELOP,
                call -> Answer.builder()
                        .failure(Failure.AGENT_ERROR)
                        .text("It broke")
                        .tokens(12_300)
                        .costUsd(1.5)
                        .build());
        site.awaitState("T-1", "failed");
        site.awaitCall(site.add("Second", "Todo"), Stage.DEVELOP);

        site.awaitText("/metrics", "sluice_tickets{project=\"shop\",state=\"running\"} 1.0");
        assertThat(site.awaitText("/metrics", "sluice_jobs_running{project=\"shop\"} 1.0"))
                .contains(
                        "sluice_tickets{project=\"shop\",state=\"failed\"} 1.0",
                        "sluice_transitions_total{from=\"pending\",project=\"shop\",to=\"running\"} 2.0",
                        "sluice_tokens_total{project=\"shop\"} 12300.0",
                        "sluice_cost_usd_total{project=\"shop\"} 1.5",
                        "sluice_alerts_total{project=\"shop\"} 1.0",
                        "sluice_needs_person{project=\"shop\"} 1.0",
                        "sluice_healthy 1.0",
                        "sluice_paused 0.0");
        assertThat(site.get("/?show=person").body())
                .contains("Grüße ✓", "$1.50", "12.3K tokens", "It broke", "Latest alert")
                .doesNotContain("Second");
        JsonNode tickets = new ObjectMapper().readTree(site.get("/api/tickets").body());
        assertThat(tickets.findValuesAsText("state")).containsExactly("failed", "running");
        assertThat(tickets.findValuesAsText("title")).containsExactly("Grüße ✓", "Second");
    }

    @Test
    void aLargeRemoteBoardIsFoldedSearchableAndNotEditable() {
        MemoryBoard board = new MemoryBoard();
        IntStream.rangeClosed(1, 500).forEach(i -> board.add("Card number " + i + ".", "Backlog"));
        board.edit("M-500", card -> card.key("#500").url("javascript:alert(1)"));
        site = new Served(dir, board, project -> project);

        String folded = site.awaitText("/", "Show all 500");

        assertThat(cards(folded)).isEqualTo(Stack.CARDS_PER_COLUMN);
        assertThat(folded).doesNotContain("Add a card", "data-movable");
        assertThat(cards(site.get("/?all=shop:Backlog").body())).isEqualTo(500);
        assertThat(site.get("/?q=+NUMBER+500.").body())
                .contains("href=\"/tickets/shop/%23500\"")
                .satisfies(page -> assertThat(cards(page)).isOne());
        for (String path : List.of("/tickets/shop/%23500", "/tickets/SHOP/500")) {
            assertThat(site.get(path).body())
                    .contains("Card number 500.")
                    .doesNotContain("javascript:", "Move to", "Discussion");
        }
        assertThat(site.post("/projects/shop", "title", "New").body()).contains("doesn't use the local board");

        board.drag("M-1", "Triage");
        site.awaitText("/", "data-column=\"Triage\"");
    }

    @Test
    void aLocalCardThatIsNoTicketYetCanBeSeenAndMoved() {
        site = Served.lifecycle(dir);

        site.post("/projects/shop", "title", "Some day", "body", "One\r\ntwo", "column", "backlog");

        assertThat(site.board().card("T-1").body()).isEqualTo("One\ntwo");
        assertThat(site.get("/").body()).contains("Some day", "Not started");
        assertThat(site.get(FIRST).body())
                .contains("a person to move the card to Ready")
                .doesNotContain("Timeline");
        var moved = Served.send(site.form(FIRST, "action", "move", "column", "Ready")
                .header("Origin", site.origin())
                .header("Accept", "text/html"));
        assertThat(moved.statusCode()).isEqualTo(303);
        assertThat(moved.headers().firstValue("Location")).contains(FIRST);
        site.awaitCall("T-1", Stage.PLAN);
    }

    @Test
    void aCauseThatHoldsManyTicketsIsCountedForEachAndListedOnce() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.DEVELOP, Puppet.fails(Failure.AUTH));
        IntStream.rangeClosed(1, 8).forEach(i -> site.add("Card " + i, "Todo"));

        site.awaitText("/metrics", "sluice_needs_person{project=\"shop\"} 8.0");

        assertThat(site.awaitText("/", "and 7 more"))
                .contains("<b>8</b> Needs you", "<b>0</b> Working")
                .containsOnlyOnce("class=\"need ");
    }

    @Test
    void aTicketIsWorkingWhileItsCheckRunsAndFinishedOnceItIsAbandoned() {
        site = new Served(
                dir,
                new LocalDesk(),
                project -> project.workflow(WorkflowType.LIFECYCLE).checkCommand("exec sleep 60"));
        site.rig.agent.always(Stage.PLAN, Puppet.says(Verdict.PLANNED)).always(Stage.DEVELOP, Puppet.develops());
        site.add("Never started", "Canceled");
        site.add("Checked", "Ready");

        Rig.until(() -> site.get("/?show=working").body().contains("Waiting for CI"));
        assertThat(site.sluice.runningJobs()).isEmpty();

        assertThat(site.post("/tickets/shop/t-2", "action", "move", "column", " canceled ")
                        .body())
                .isEqualTo("Moved T-2 to Canceled. Sluice drops the ticket.\n");
        assertThat(site.awaitText("/", "<b>2</b> Finished")).doesNotContain("Waiting for");
    }

    @Test
    void aSecretInALocalCardIsNeitherShownNorFound() {
        site = Served.scripted(dir, "exit 1", "TEST_PASSED");
        site.board()
                .add(CardEdit.builder()
                        .title("Rotate")
                        .body("The old one is a-listed-value.")
                        .column("Canceled")
                        .build());

        assertThat(site.get("/?q=old").body()).contains("The old one is $TEST_PASSED");
        assertThat(cards(site.get("/?q=a-listed-v").body())).isZero();
    }

    @Test
    void aWrongProjectOrPriorityIsNamed() {
        site = Served.pipeline(dir);

        assertThat(site.get("/?project=+SHOP").statusCode()).isEqualTo(200);
        assertThat(site.get("/?project=shed").body()).isEqualTo("there is no project shed\n");
        assertThat(site.post("/projects/shop", "title", "One", "priority", "5").body())
                .contains("from 1 (urgent) to 4");
        site.post("/projects/shop", "title", "One", "column", "Backlog", "priority", " High");
        assertThat(site.board().cards()).extracting(Card::priority).containsExactly(2);
    }

    private static long cards(String page) {
        return Pattern.compile("class=\"card ").matcher(page).results().count();
    }
}
