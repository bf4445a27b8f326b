package com.example.release;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.release.Release.Approve;
import com.example.release.Release.Deploy;
import com.example.release.Release.Facts;
import com.example.release.Release.Ship;
import com.example.release.Release.State;
import dev.sluice.docs.Diagram;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Decision.Blocked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReleaseTest {
    @Test
    void anApprovedReleaseShipsAndAnOldApprovalIsRefused() {
        var shipped = Release.MACHINE.step(State.APPROVED, new Facts(2, 2), new Ship());
        assertEquals(State.SHIPPING, shipped.state());
        assertEquals(List.of(new Deploy(2)), shipped.effects());

        var refused = Release.MACHINE.step(State.DRAFT, new Facts(2, 0), new Approve(1));
        var why = List.of(new Blocked("approve", "revision is current"));
        assertEquals(new Decision.Refused<>(State.DRAFT, new Facts(2, 0), why), refused);
    }

    @Test
    void theCommittedDiagramIsCurrent() throws IOException {
        String mermaid = Diagram.overview(Release.MACHINE).toMermaid();

        assertEquals(Files.readAllLines(Path.of("release.mmd")), mermaid.lines().toList());
    }
}
