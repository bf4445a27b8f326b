package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives a class's tests one browser, and fails any during which a script failed or the page's policy blocked something. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowser {
    Browser browser;
    Path dir;

    /** The test's own, which is closed for it. */
    Served site;

    private Path home;

    /** Not before all, so that without a browser each test is reported as skipped. */
    @BeforeEach
    void launch(@TempDir Path folder) throws IOException {
        dir = folder;
        site = null;
        if (home == null) {
            home = Files.createTempDirectory("browser");
        }
        if (browser == null) {
            browser = Browser.launch(home);
        }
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
    void quit() {
        if (browser != null) {
            browser.close();
        }
        if (home != null) {
            Disk.delete(home);
        }
    }
}
