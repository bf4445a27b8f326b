package com.example.bundled;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.json.SnapshotJson;
import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.json.SluiceModule;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Sluice's own two machines, used as any other. */
class BundledTest {
    @Test
    void aCardInTheBacklogPausesItsTicket() {
        Machine<Status, PipelineFacts, Event, Effect> pipeline = Pipeline.machine();
        Event parked = new Event.CardSeen(Instant.EPOCH, 0, Column.BACKLOG, Instant.EPOCH);

        var decision = pipeline.step(pipeline.initial(), PipelineFacts.initial(), parked);
        assertEquals(Status.PAUSED, decision.state());
    }

    @Test
    void theirFactsAndEventsGoToJsonAndBack() throws IOException {
        Event event = new Event.CardGone(Instant.EPOCH, "was archived");

        var json = SnapshotJson.of(Lifecycle.machine(), LifecycleFacts.class).with(new SluiceModule());
        var ticket = new Snapshot<>(Lifecycle.machine().initial(), LifecycleFacts.initial());
        assertEquals(ticket, json.read(json.write(ticket)));

        var mapper = new ObjectMapper().registerModule(new SluiceModule());
        assertEquals(event, mapper.readValue(mapper.writeValueAsString(event), Event.class));
    }
}
