package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoardBrowserTest {
    private static Browser browser;

    @TempDir
    Path dir;

    private Served site;

    @BeforeAll
    static void launch(@TempDir Path home) throws IOException {
        Optional<Path> driver = ProcessEnvironment.findProgram("chromedriver");
        browser = driver.isPresent() ? new Browser(driver.get(), home) : null;
    }

    /** Here, so that each test is reported as skipped. */
    @BeforeEach
    void needsABrowser() {
        assumeTrue(browser != null, "chromedriver is not on the PATH: install chromium and chromium-driver");
    }

    @AfterEach
    void noScriptFailedAndThePolicyBlockedNothing() {
        if (site != null) {
            try {
                browser.go("about:blank");
                assertThat(browser.errors()).isEmpty();
            } finally {
                site.close();
            }
        }
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void cardsAreFilteredWalkedByKeyAndDraggedAndALostServerIsShown() {
        site = Served.pipeline(dir);
        site.sluice.pause();
        site.add("Red apples", "Backlog");
        site.add("Green apples", "Backlog");
        site.add("Pears", "Todo");
        site.awaitState("T-3", "pending");
        browser.open(site.link("/"));
        browser.awaitText("[data-column=Todo] .card", "Pending");

        browser.run("document.querySelector('.card').focus()");
        browser.type(Browser.DOWN);
        assertThat(browser.texts(".card:focus .title")).containsExactly("Green apples");
        browser.type(Browser.RIGHT);
        assertThat(browser.texts(".card:focus .title")).containsExactly("Pears");

        browser.type("/APPLES red");
        Rig.until(() -> browser.texts(".card .title").equals(List.of("Red apples")));

        browser.drag(".card", "[data-column=Todo]");
        browser.awaitText("[data-column=Todo] .card", "Red apples");
        assertThat(site.board().card("T-1").column()).isEqualTo("Todo");

        site.dashboard.close();
        browser.awaitText("#link", "Out of date");
    }
}
