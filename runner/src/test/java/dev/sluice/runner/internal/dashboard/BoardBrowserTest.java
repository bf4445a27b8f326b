package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.Sluice;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.Project;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoardBrowserTest extends InBrowser {
    @Test
    void aMoveSaysWhatComesOfItAndIsMadeByDraggingByKeyOrByTouch() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.answer(site.add("Ready to merge", "Todo"), Stage.DEVELOP, Puppet.develops());
        site.awaitState("T-1", "pr_open");
        site.awaitCall(site.add("Under way", "Todo"), Stage.DEVELOP);
        browser.open(site.link("/"));
        awaitTexts("[data-column='In Progress'] .key", "T-2");
        awaitCounts("2 All", "1 Needs you", "1 Working", "0 Waiting", "0 Parked", "0 Finished");
        assertThat(browser.texts(".need .button")).containsExactly("Review");
        assertThat(browser.texts(".stray")).isEmpty();

        browser.drag(card("T-1"), "[data-column=Done]");
        browser.awaitText("#toast.trouble", "T-1 stays in In Review.");
        assertThat(browser.texts("#toast").get(0)).containsPattern("In Review\\. \\w");
        assertThat(site.rig.rows("T-1")).noneMatch(row -> row.contains("reverse-sync"));

        browser.drag(card("T-2"), "[data-column=Backlog]");
        browser.awaitText("#toast", "Moved T-2 to Backlog. ");
        browser.open(site.origin());
        browser.awaitText("[data-column=Backlog] .stray", "still working and spending");
        browser.click(".stray button");
        site.awaitState("T-2", "paused");
        awaitTexts(".stray");
        awaitCounts("2 All", "1 Needs you", "0 Working", "0 Waiting", "1 Parked", "0 Finished");

        site.sluice.pause();
        browser.run("document.querySelector(arguments[0]).focus()", card("T-2"));
        browser.type(Browser.RIGHT);
        assertThat(browser.texts(".card:focus .key")).containsExactly("T-1");
        browser.type("\uE012m");
        site.board().comment("T-2", "An update leaves the menu open");
        site.board().edit("T-2", CardEdit.titled("Put aside"));
        browser.awaitText(card("T-2"), "Put aside");
        browser.type("t" + Browser.ENTER);
        awaitTexts("[data-column=Todo] .card:focus .key", "T-2");
        awaitCounts("2 All", "1 Needs you", "0 Working", "1 Waiting", "0 Parked", "0 Finished");

        onAPhone(() -> {
            tap(card("T-2") + " + .mover");
            tap("#move-menu[open] [value=Canceled]");
            awaitTexts("[data-column=Canceled] .card.finished .key", "T-2");
            awaitCounts("2 All", "1 Needs you", "0 Working", "0 Waiting", "0 Parked", "1 Finished");
            assertThat(browser.texts(card("T-2")).get(0)).doesNotContain("Waiting", "Paused");
        });
    }

    @Test
    void threeHundredCardsInTwoProjectsAreCountedSortedSearchedAndAddedTo() {
        site = Served.pipeline(dir);
        site.answer(site.add("Broken", "Todo"), Stage.DEVELOP, Puppet.fails(Failure.AGENT_ERROR));
        site.awaitState("T-1", "failed");
        site.dashboard.close();
        site.sluice.stop();
        IntStream.rangeClosed(2, 150).forEach(i -> site.add("Like T-77, number " + i, "Backlog"));
        site.board().edit("T-90", CardEdit.builder().priority(3).build());
        site.board()
                .edit(
                        "T-140",
                        CardEdit.builder()
                                .priority(1)
                                .body("Serve the crème brûlée cold.")
                                .build());
        MemoryBoard remote = new MemoryBoard();
        IntStream.rangeClosed(1, 149).forEach(i -> remote.add("Page " + i, i % 2 == 0 ? "Todo" : "Backlog"));
        remote.add("Café " + Browser.MARKUP, "Backlog");
        remote.edit("M-100", card -> card.priority(2));

        try (Sluice both = restartBeside(remote)) {
            Rig.until(() -> both.status().size() == 300);
            browser.open(site.link("/"));
            awaitCounts("300 All", "1 Needs you", "0 Working", "74 Waiting", "225 Parked", "0 Finished");
            assertThat(browser.texts(".need .key")).containsExactly("shop T-1");
            assertThat(browser.texts("[id='shop:Backlog'] .key")).startsWith("T-1", "T-140", "T-90");
            assertThat(browser.texts(".card .priority")).containsExactly("Urgent", "Medium", "High");
            assertThat(browser.texts("[id='docs:Todo'] .key")).startsWith("M-100");
            assertThat(browser.texts("#alerts a[href='/tickets/shop/T-1']")).containsExactly("shop T-1");
            assertThat(site.get("/").body().length()).isLessThan(70_000);

            browser.click("[id='only:docs']");
            awaitTexts(".project > header h2", "docs");
            awaitCounts("150 All", "0 Needs you", "0 Working", "74 Waiting", "76 Parked", "0 Finished");
            browser.type("/page 14");
            browser.awaitText("#matches h2", "12 cards match");
            back();
            awaitTexts(".project > header h2", "docs");
            assertThat(browser.value("#q")).isEmpty();
            back();
            awaitTexts(".project > header h2", "shop", "docs");

            browser.click("#show-person");
            awaitTexts(".project > header h2", "shop");
            browser.click(".add summary");
            browser.type(Browser.TAB + "The newest" + Browser.ENTER);
            awaitTexts("[id='shop:Todo'] .title", "The newest");
            browser.click(".add summary");
            browser.type(Browser.TAB + "Last of many" + Browser.TAB + Browser.TAB + "B");
            browser.click(".add button");
            browser.awaitText("[id='shop:Backlog']", "Last of many");
            Rig.until(() -> isInView(card("T-152")));

            onAPhone(() -> {
                assertThat(search("t-77")).startsWith("T-77").hasSize(BoardPage.MOST_MATCHES);
                assertThat(search("T-1")).startsWith("T-1", "T-10");
                assertThat(search("BRULEE serve")).containsExactly("T-140");
                assertThat(browser.texts(".excerpt")).containsExactly("Serve the crème brûlée cold.");
                assertThat(search("cafe")).containsExactly("M-150");
                assertThat(isInView(".card")).isTrue();
                browser.assertNoMarkupTookEffect();
            });
            browser.go("about:blank");
        }
    }

    @Test
    void aBoardThatCannotBeReadIsNotCalledEmpty() {
        MemoryBoard board = new MemoryBoard();
        board.fail("poll", ServiceException.Kind.UNAVAILABLE);
        site = new Served(dir, board, project -> project);
        browser.open(site.link("/"));

        browser.awaitText(".empty", "the board said no");
        assertThat(browser.texts("main").get(0)).doesNotContain("No cards yet");

        board.heal();
        browser.awaitText(".empty", "No cards yet");
    }

    /** A new, paused engine and dashboard on the same state, with a second project. */
    private Sluice restartBeside(MemoryBoard board) {
        Project docs = site.sluice.projects().get(0).toBuilder()
                .name("docs")
                .board(board)
                .build();
        Activity activity = new Activity(List.of(site.sluice.projects().get(0), docs), Clock.systemUTC());
        Sluice both = site.rig
                .builder()
                .project(docs)
                .clock(Clock.systemUTC())
                .listener(activity)
                .build();
        both.pause();
        both.start();
        site.dashboard = Dashboard.start(both, activity, site.rig.state, 0);
        return both;
    }

    private static String card(String key) {
        return "[id='/tickets/shop/" + key + "']";
    }

    private List<String> search(String words) {
        browser.run("document.activeElement.blur()");
        browser.type("/" + words);
        Rig.until(() -> browser.run("return document.getElementById('show-all').search")
                .asText()
                .equals("?q=" + Links.encode(words)));
        return browser.texts(".card .key");
    }

    private void back() {
        browser.call("/back", Map.of());
    }

    private void awaitCounts(String... counts) {
        awaitTexts(".counts a", counts);
    }

    private void awaitTexts(String selector, String... texts) {
        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(
                        () -> assertThat(browser.texts(selector)).as(selector).containsExactly(texts));
    }

    /** Whether its middle can be seen without scrolling. */
    private boolean isInView(String selector) {
        return browser.run("""
                const element = document.querySelector(arguments[0]);
                const { x, y, width, height } = element.getBoundingClientRect();
                return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
                """, selector).asBoolean();
    }

    private void tap(String selector) {
        Rig.until(() -> !browser.texts(selector).isEmpty());
        var middle = browser.run("""
                const element = document.querySelector(arguments[0]);
                element.scrollIntoView({ block: "center" });
                const { x, y, width, height } = element.getBoundingClientRect();
                return { x: x + width / 2, y: y + height / 2 };
                """, selector);
        devTools("Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", List.of(middle)));
        devTools("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    private void onAPhone(Runnable steps) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 375, "height", 667, "deviceScaleFactor", 1, "mobile", true));
        devTools("Emulation.setTouchEmulationEnabled", Map.of("enabled", true));
        try {
            browser.open(site.origin());
            assertThat(browser.run("return document.documentElement.scrollWidth")
                            .asInt())
                    .isEqualTo(375);
            steps.run();
        } finally {
            devTools("Emulation.setTouchEmulationEnabled", Map.of("enabled", false));
            devTools("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    private void devTools(String command, Map<String, ?> parameters) {
        browser.call("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }
}
