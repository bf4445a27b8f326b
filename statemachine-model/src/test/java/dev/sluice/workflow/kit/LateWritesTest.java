package dev.sluice.workflow.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Event.Pulse;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LateWritesTest {
    private static final Instant NOW = Instant.EPOCH;

    /** The first move's retry may have put the card there, so the write that timed out can still land. */
    @Test
    void aLateWriteIsStillExpectedWhenAMoveToTheSameColumnFindsTheCardThere() {
        Event cause = new Pulse(NOW);
        CardSync card = CardSyncs.moving(CardSync.builder().build(), Column.IN_PROGRESS, cause);

        card = LateWrites.add(card, new MoveTimedOut(NOW, Column.IN_PROGRESS));
        card = CardSyncs.moving(card, Column.IN_PROGRESS, cause);
        card = CardSyncs.moved(card, new MoveDone(NOW, 1, 2, true, false));

        assertThat(card.lateWrites()).containsKey(Column.IN_PROGRESS);
    }
}
