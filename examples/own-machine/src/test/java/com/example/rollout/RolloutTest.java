package com.example.rollout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.rollout.Rollout.Cancel;
import com.example.rollout.Rollout.Deploy;
import com.example.rollout.Rollout.Deployed;
import com.example.rollout.Rollout.Effect;
import com.example.rollout.Rollout.Facts;
import com.example.rollout.Rollout.Notice;
import com.example.rollout.Rollout.Order;
import com.example.rollout.Rollout.State;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.docs.Diagram;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.json.SnapshotJson;
import dev.sluice.fsm.run.Instance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class RolloutTest {
    private Instant now = Instant.parse("2030-01-01T09:00:00Z");
    private final InstantSource clock = () -> now;

    @Test
    void aHealthyBuildSoaksAndGoesOnToTheFleet() {
        List<Effect> effects = new ArrayList<>();
        var rollout = Instance.of(Rollout.MACHINE, clock).onEffect(effects::add).start(Facts.INITIAL);

        rollout.send(Order.SHIP);
        rollout.send(new Deployed(1, true));
        now = now.plus(Duration.ofMinutes(10));
        rollout.wake();

        assertEquals(State.FLEET, rollout.state());
        assertEquals(List.of(Notice.FREEZE, new Deploy(1, "canary"), new Deploy(2, "fleet")), effects);
    }

    @Test
    void aDeadlineSurvivesARestartAndTheLateReplyIsRefused() {
        List<Effect> effects = new ArrayList<>();
        var stored = new AtomicReference<String>();
        var json = SnapshotJson.of(Rollout.MACHINE, Facts.class);
        try (var rollout = Instance.of(Rollout.MACHINE, clock)) {
            rollout.onEffect(effects::add)
                    .saveWith((snapshot, due) -> stored.set(json.write(snapshot)))
                    .start(Facts.INITIAL)
                    .send(Order.SHIP);
        }

        now = now.plus(Duration.ofHours(2));
        var restored = Instance.of(Rollout.MACHINE, clock).onEffect(effects::add).restore(json.read(stored.get()));
        assertEquals(State.FAILED, restored.state());

        assertEquals(List.of(Notice.FREEZE, new Deploy(1, "canary"), new Cancel(1), Notice.THAW), effects);
        assertTrue(restored.send(new Deployed(1, true)) instanceof Decision.Refused);
    }

    @Test
    void anOlderSnapshotIsUpgradedAndAnUnknownStateRefused() {
        String old = """
                {"machine": "rollout", "version": 1, "state": "IDLE",
                 "facts": {"waits": {"asked": 0, "requests": [], "timers": []}}}
                """;

        var json = SnapshotJson.of(Rollout.MACHINE, Facts.class).upgradeFrom(1, snapshot -> {
            ((ObjectNode) snapshot.get("facts")).put("failures", 0);
            if (snapshot.get("state").asText().equals("IDLE")) {
                snapshot.put("state", "READY");
            }
        });

        assertEquals(State.READY, json.read(old).state());
        var refusal = assertThrows(IllegalArgumentException.class, () -> json.read(old.replace("IDLE", "PAUSED")));
        assertTrue(refusal.getMessage().contains("has no state 'PAUSED'"), refusal.getMessage());
    }

    @Test
    void theCommittedDiagramIsCurrent() throws IOException {
        String mermaid = Diagram.overview(Rollout.MACHINE).toMermaid();

        assertEquals(Files.readAllLines(Path.of("rollout.mmd")), mermaid.lines().toList());
    }
}
