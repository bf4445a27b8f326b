package com.example.embedded;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sluice.Sluice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ShopTest {
    @Test
    @Timeout(120)
    void oneTicketIsMergedAndOurGateHoldsTheOther(@TempDir Path folder) throws Exception {
        Path repository = Files.createDirectory(folder.resolve("shop"));
        Git git = new Git(repository);
        git.run("init", "--initial-branch=main");
        git.run("commit", "--allow-empty", "--no-gpg-sign", "--message=Begin");
        MemoryBoard board = new MemoryBoard("a-secret-for-tests");
        board.add("SHOP-1", "Add a basket");
        board.add("SHOP-2", "Change the billing page");

        try (Sluice sluice = Shop.sluice(folder.resolve("state"), repository.toString(), board)) {
            assertEquals(List.of(), sluice.runUntilIdle());
            assertEquals(List.of("SHOP-2.txt"), Digest.changedFiles(sluice, "SHOP-2"));
        }

        assertEquals("Done", board.columnOf("SHOP-1"));
        assertEquals("Needs Human", board.columnOf("SHOP-2"));
        assertTrue(board.comments().stream().anyMatch(comment -> comment.contains("billing is frozen")));
        assertEquals("SHOP-1.txt", git.run("ls-tree", "--name-only", "main"));
    }

    @Test
    void aHostThatRunsNoWorkersGetsNothingOfTemporal() {
        assertNull(Sluice.class.getResource("/io/temporal/client/WorkflowClient.class"));
        assertNull(Sluice.class.getResource("/io/grpc/Channel.class"));
    }
}
