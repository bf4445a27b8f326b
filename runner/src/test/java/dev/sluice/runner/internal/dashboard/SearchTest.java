package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.display.Tone;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchTest {
    private static final List<Tile> TILES = List.of(
            tile("T-120", "Follow up T-12", "Mend the menu"),
            tile("T-3", "A menu for the Café", ""),
            tile("T-12", "Straße in Łódź", "The user’s cafe\u0301"),
            tile("#12", "Ölçü ışık", ""),
            tile("T-4", "Очередь", "Costs (1+1)*"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t-12           | T-12 T-120
            '#12'          | T-12 #12
            12             | T-12 #12 T-120
            ｔ－１２       | T-12 T-120
            CAFE           | T-3 T-12
            café           | T-3 T-12
            menu           | T-3 T-120
            strasse\u00a0lodz | T-12
            "user's"       | T-12
            olcu ISIK      | #12
            ОЧЕРЕДЬ        | T-4
            (1+1)*         | T-4
            menu backlog   | T-120 T-3
            menu lodz      | ''
            """)
    void theBestMatchComesFirstHoweverTheWordsAreTyped(String words, String keys) {
        assertThat(String.join(
                        " ",
                        new Search(words.replace("\"", ""))
                                .in(TILES).stream().map(Tile::key).toList()))
                .isEqualTo(keys);
    }

    @Test
    void anExcerptShowsTheWordsThatTheTitleLacks() {
        Tile tile =
                tile("T-1", "Prices", "Some words. ".repeat(50) + "Round\r\nthe entrée down. " + "More. ".repeat(50));

        assertThat(new Search("prices entree").excerpt(tile).orElseThrow())
                .startsWith("…words. Some words. Round the entrée down.")
                .endsWith("…");
        assertThat(new Search("prices").excerpt(tile)).isEmpty();
    }

    private static Tile tile(String key, String title, String description) {
        return new Tile(
                "shop",
                key,
                title,
                description,
                Priority.NONE,
                "Backlog",
                "paused",
                Tone.PARKED,
                View.Group.PARKED,
                Instant.EPOCH,
                Instant.EPOCH,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Spend.NONE,
                false,
                false);
    }
}
