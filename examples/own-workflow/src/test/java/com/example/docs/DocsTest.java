package com.example.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.docs.Diagram;
import dev.sluice.verify.WorkflowCheck;
import dev.sluice.workflow.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DocsTest {
    @Test
    void itIsSafe() {
        WorkflowCheck.assertSafe(new Docs());
    }

    @Test
    void theCommittedDiagramIsCurrent() throws IOException {
        String mermaid = Diagram.overview(new Docs().workflow(Policy.defaults())).toMermaid();

        assertEquals(Files.readString(Path.of("docs.mmd")).replace("\r\n", "\n"), mermaid);
    }
}
