package com.example.embedded;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sluice.Sluice;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ShopTest {
    @Test
    @Timeout(120)
    void oneTicketIsMergedAndOurGateHoldsTheOther(@TempDir Path folder) throws Exception {
        Path repository = Files.createDirectory(folder.resolve("shop"));
        git(repository, "init", "--initial-branch=main");
        git(repository, "commit", "--allow-empty", "--no-gpg-sign", "--message=Begin");
        MemoryBoard board = new MemoryBoard();
        board.add("SHOP-1", "Add a basket");
        board.add("SHOP-2", "Change the billing page");

        try (Sluice sluice = Shop.sluice(folder.resolve("state"), repository.toString(), board)) {
            assertEquals(List.of(), sluice.runUntilIdle());
        }

        assertEquals("Done", board.columnOf("SHOP-1"));
        assertEquals("Needs Human", board.columnOf("SHOP-2"));
        assertTrue(board.comments().stream().anyMatch(comment -> comment.contains("billing is frozen")));
        assertEquals("SHOP-1.txt\n", git(repository, "ls-tree", "--name-only", "main"));
    }

    private static String git(Path folder, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("git", "-c", "user.name=Test", "-c", "user.email=test@example.com"));
        command.addAll(List.of(arguments));
        Process git = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, git.waitFor(), output);
        return output;
    }
}
