package com.example.portal;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import com.example.portal.SignOffs.SignedOff;
import dev.sluice.Sluice;
import dev.sluice.fsm.Decision;
import dev.sluice.runner.CardEdit;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.event.ApplicationEvents;
import org.springframework.test.context.event.RecordApplicationEvents;

@SpringBootTest
@DirtiesContext
@RecordApplicationEvents
class PortalTest {
    @TempDir
    static Path folder;

    @DynamicPropertySource
    static void useAScratchRepository(DynamicPropertyRegistry properties) throws Exception {
        Path repository = Files.createDirectory(folder.resolve("portal"));
        git(repository, "init", "--initial-branch=main");
        git(repository, "commit", "--allow-empty", "--no-gpg-sign", "--message=Begin");
        properties.add("portal.repository", repository::toString);
        properties.add("portal.state", folder.resolve("state")::toString);
    }

    @Test
    void theApplicationsFlywaySeesOnlyItsOwnMigrations(@Autowired Flyway flyway) {
        assertEquals(List.of("V1__portal.sql"), Arrays.stream(flyway.info().all()).map(MigrationInfo::getScript).toList());
    }

    @Test
    void aTicketsStepsReachTheApplicationsDatabase(@Autowired Sluice sluice, @Autowired JdbcTemplate jdbc) {
        String key = sluice.localBoard("portal").add(CardEdit.titled("Add a login page")).key();

        String states = "SELECT state FROM ticket_step WHERE ticket = ? GROUP BY state ORDER BY min(id)";
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> assertEquals(
                List.of("pending", "running", "reviewing", "pr_open"), jdbc.queryForList(states, String.class, key)));
    }

    @Test
    void theSecondSignatureSignsOffAndAThirdIsRefused(@Autowired SignOffs signOffs, ApplicationEvents events) {
        assertEquals(SignOffs.State.OPEN, signOffs.sign("T-9").state());
        assertEquals(SignOffs.State.SIGNED, signOffs.sign("T-9").state());
        assertInstanceOf(Decision.Refused.class, signOffs.sign("T-9"));

        assertEquals(List.of(new SignedOff("T-9")), events.stream(SignedOff.class).toList());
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
