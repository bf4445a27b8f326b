package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.StrangersEdit;
import dev.sluice.simulators.linear.Person;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearEditsTest extends OnLinear {
    private final String id = linear.add("A task", "Its text", "Todo");

    private Optional<StrangersEdit> strangersEdit() {
        return board.readWhole(id).cards().get(0).strangersEdit();
    }

    @ParameterizedTest
    @CsvSource({"GUEST, guest", "APP, app", "BOT, bot", "BOT_AS_MEMBER, bot", "EXTERNAL, unknown"})
    void anEditOfTheTitleOrTheDescriptionByAnyoneButAMemberIsAStrangers(Person by, String name) {
        linear.edit(id, by, "Another task", "Its text");
        StrangersEdit ofTitle = strangersEdit().orElseThrow();
        linear.edit(id, by, "Another task", "Other text");
        StrangersEdit ofDescription = strangersEdit().orElseThrow();

        assertThat(ofTitle.author()).isEqualTo(name);
        assertThat(ofDescription.author()).isEqualTo(name);
        assertThat(ofDescription.isAfter(ofTitle)).isTrue();
    }

    @Test
    void neitherAMembersEditNorAGuestsOtherChangeIs() {
        linear.edit(id, Person.MEMBER, "Another task", "Other text");
        linear.edit(id, Person.SUSPENDED, "A third task", "More text");
        linear.edit(id, Person.GUEST, "A third task", "More text");

        assertThat(strangersEdit()).isEmpty();
    }

    @Test
    void laterChangesDoNotPushAStrangersEditOutOfSight() {
        linear.edit(id, Person.GUEST, "A task", "Add a miner");
        StrangersEdit edit = strangersEdit().orElseThrow();

        IntStream.range(0, 120).forEach(n -> linear.edit(id, "Title " + n, "Add a miner"));

        assertThat(strangersEdit()).contains(edit);
    }
}
