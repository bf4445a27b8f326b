package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MarkdownTest {
    @Test
    void rowsHaveTheirSourcesAndTriggersAsDeclared() {
        assertThat(Markdown.rows(Washer.MACHINE))
                .contains(
                        "| stop | RUNNING | STOP |  | IDLE | beep |",
                        "| overrun | RUNNING | after 2h |  | IDLE |  |",
                        "| weighed | WEIGHING | Weighed answers weigh |  | WASHING |  |",
                        "| light load | DRYING | at once | under 2 kg | DONE |  |");
        assertThat(Markdown.rows(Player.MACHINE)).contains("| sleep | quiet | after doze (5m) |  | OFF |  |");
    }

    @Test
    void statesAndGroupsHaveTablesOfTheirOwn() {
        assertThat(Markdown.states(Player.MACHINE)).isEqualTo("""
                | State | Parent | Initial child | Entry | Exit | Owns |
                |---|---|---|---|---|---|
                | DOWN |  | OFF |  |  |  |
                | OFF | DOWN |  |  |  |  |
                | ON |  | MENU | lamp on |  |  |
                | MENU | ON |  |  |  | timer hint |
                | ACTIVE | ON | LOADING | spin up | spin down | request load |
                | LOADING | ACTIVE |  | ask load |  |  |
                | PLAYING | ACTIVE |  | unmute |  |  |
                | PAUSED | ACTIVE |  |  |  |  |
                | JAMMED | DOWN |  |  |  |  |

                | Group | States | Entry | Exit | Owns |
                |---|---|---|---|---|
                | quiet | MENU, PAUSED | start doze (5m) |  | timer doze |
                | seated | PLAYING, PAUSED |  | save place |  |
                """);
        assertThat(Markdown.states(Washer.MACHINE)).doesNotContain("Group");
    }
}
