package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands that show a ticket print for a person, and what they keep for those who ask. */
class PlainWordsTest {
    @Test
    void rowsAreShownOnlyOnRequestAndADiffEndsQuietlyWhenItsReaderLeaves(@TempDir Path folder) throws IOException {
        Shop shop = new Shop(folder);
        shop.configure();
        shop.sluice("add", "Paint it").ok();
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.firstTicket().path("needsPerson").asBoolean()).isTrue();
        assertThat(shop.sluice("explain", "T-1").ok())
                .contains("sluice merge T-1: the change lands", "sluice revise T-1 TEXT: the agent reworks")
                .doesNotContain("row", "guard");
        assertThat(shop.sluice("explain", "T-1", "--rows").ok()).contains("by the row 'revise'");
        assertThat(shop.sluice("history", "T-1").ok())
                .contains("A reviewer passed the change")
                .doesNotContain("->", "row");
        assertThat(shop.sluice("history", "T-1", "--rows").ok())
                .contains("reviewing -> pr_open, by the row 'ready to merge'");

        assertThat(diffInto(shop, "Broken pipe")).isEqualTo("0 ");
        assertThat(diffInto(shop, "No space left on device"))
                .startsWith("1 sluice:")
                .contains("No space left");
    }

    @Test
    void aMergeOnGitHubNamesTheTokenThatIsNotSet(@TempDir Path folder) throws IOException {
        Shop shop = new Shop(folder);
        shop.configure();
        shop.sluice("add", "Paint it", "--column", "Backlog").ok();
        shop.sluice("tick").ok();
        shop.configure("forge: {type: github, repository: acme/shop, token: $SHOP_TOKEN}");

        assertThat(shop.sluice("merge", "T-1").failed(2)).contains("$SHOP_TOKEN, which isn't set");
    }

    /** The exit status and standard error of a diff whose output fails in this way. */
    private static String diffInto(Shop shop, String failure) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(failure);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(), failing, err, false, Map.of(), shop.repository.folder(), stop -> {});
        return Main.run(terminal, "diff", "T-1") + " " + err.toString(StandardCharsets.UTF_8);
    }
}
