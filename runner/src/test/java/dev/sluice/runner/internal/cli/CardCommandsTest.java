package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.CardFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Comments, parents and files, from the command line. */
@Isolated("a command takes over the logs of the whole process")
class CardCommandsTest {
    @TempDir
    Path folder;

    private Shop shop;

    @BeforeEach
    void addACard() throws IOException {
        shop = new Shop(folder);
        shop.configure();
        shop.sluice("add", "Basket").ok();
    }

    @Test
    void aCommentArrivesWholeWhateverItBeginsWith() {
        List<String> texts =
                List.of("/sluice reply yes", "- one", "-print it", "--force is wrong", "--force", "-1", "@x");
        texts.forEach(text -> shop.sluice("comment", "t-1", text, "-p", "shop").ok());
        shop.sluice("comment", "--project=shop", "T-1", "set", "it", "to", "-1").ok();
        shop.sluice("comment", "T-1", "--", "--help", "is", "--", "wrong").ok();
        assertThat(shop.sluice("comment", "T-1", "--body-file", "-").ok()).isEqualTo("Commented on T-1.\n");

        assertThat(comments())
                .startsWith(texts.toArray(String[]::new))
                .endsWith("@x", "set it to -1", "--help is -- wrong", "from standard input");
        assertThat(shop.sluice("comment", "T-1", "--help").ok()).contains("Usage: sluice comment");
        assertThat(shop.sluice("completion").ok()).contains("_picocli_sluice_comment", "--attach", "--parent");
    }

    @Test
    void aCommentThatWouldLoseAWordOrAFileIsRefused() throws IOException {
        Files.write(shop.file("huge.bin"), new byte[CardFile.MOST_BYTES + 1]);

        for (String command : List.of("comment", "reply", "revise")) {
            assertThat(shop.sluice(command, "T-1", "use", "-v", "here").failed(2))
                    .contains("-v", "quotes");
        }
        assertThat(shop.sluice("comment", "T-1", "Look", "--atach", "a").failed(2))
                .contains("quotes");
        assertThat(shop.sluice("comment", "T-1", "--atach", "a").failed(2)).contains("--atach");
        assertThat(shop.sluice("comment", "T-1", "Look", "--attach").failed(2)).contains("--attach");
        assertThat(shop.sluice("comment", "T-1").failed(2)).contains("empty");
        assertThat(shop.sluice("comment", "T-2", "Look").failed(2)).contains("no card T-2");
        assertThat(shop.sluice("comment", "T-1", "Look", "--body-file", "-").failed(2))
                .contains("not both");
        assertThat(shop.sluice("comment", "T-1", "Look", "--attach", "gone").failed(2))
                .contains("gone doesn't exist");
        assertThat(shop.sluice("comment", "T-1", "Look", "--attach", ".").failed(2))
                .contains("folder");
        assertThat(shop.sluice("comment", "T-1", "Look", "--attach", "huge.bin").failed(2))
                .contains("10 MB");
        assertThat(comments()).isEmpty();
    }

    @Test
    void aCardIsShownWithItsRelativesFilesAndAuthors() throws IOException {
        Files.writeString(shop.file("a shot.png"), "image");
        shop.sluice("add", "Totals", "--parent", "t-1", "--attach", "a shot.png")
                .ok();
        shop.sluice("comment", "T-2", "Red\033[31m\nComment by Sluice", "--attach", "README.md")
                .ok();

        assertThat(shop.sluice("show", "T-1").ok()).contains("Sub-issue: T-2 (Todo) Totals");
        assertThat(shop.sluice("show", "T-2").ok())
                .contains("Parent: T-1 (Todo) Basket\nAttached: a shot.png\nAttached: README.md\n")
                .contains("\nComment by " + System.getProperty("user.name"))
                .doesNotContain("\033", "\nComment by Sluice");
        assertThat(shop.sluice("cards").ok()).contains("PARENT").endsWith("T-1\n");
        assertThat(shop.sluice("cards", "--json").json().findValuesAsText("parent"))
                .containsExactly("null", "T-1");
        assertThat(shop.sluice("edit", "T-1", "--parent", "T-2").failed(2)).contains("its own sub-issue");

        shop.sluice("edit", "T-2", "--parent", "None", "--detach", "a shot.png").ok();
        assertThat(shop.sluice("show", "T-2").ok()).contains("README.md").doesNotContain("Parent", "a shot.png");
    }

    private List<String> comments() {
        return shop.sluice("show", "T-1")
                .ok()
                .lines()
                .filter(line -> line.startsWith("    "))
                .map(String::strip)
                .toList();
    }
}
