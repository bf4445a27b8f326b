package dev.sluice.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Chat;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.PendingWrites;
import dev.sluice.runner.internal.store.Rows.AlertRow;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredAlertsTest {
    private static final String SECRET = "made-up-chat-token-4711";

    @TempDir
    Path dir;

    @Test
    void anAlertOutlivesARestartWithItsTicketAndWithoutASecretThatIsLearnedLater() {
        try (Rig rig = Rig.local(dir)) {
            String key = rig.add("Use " + SECRET, "Todo");
            rig.answer(key, Stage.DEVELOP, Puppet.fails(Failure.AGENT_ERROR));
            assertThat(rig.sluice().alerts()).extracting(RaisedAlert::text).isEqualTo(rig.alerts);

            rig.restart(project -> project.addChats(new Chat() {
                @Override
                public void send(String text) {}

                @Override
                public Set<String> secrets() {
                    return Set.of(SECRET);
                }
            }));

            assertThat(rig.sluice().alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.key()).contains(key);
                assertThat(alert.text()).contains("it went wrong").doesNotContain(SECRET);
            });
            assertThat(rig.sluice().report(Instant.EPOCH).costByTicket().get(0).title())
                    .doesNotContain(SECRET);
        }
    }

    @Test
    void onlyTheLatestAreKeptAndOneAboutTheDiskWaitsForTheNextCommit() {
        try (Rig rig = Rig.local(dir);
                Database database = StateFolder.open(rig.state).connect()) {
            PendingWrites writes = new PendingWrites();
            writes.appendLater(new AlertRow(rig.clock.instant(), Rig.PROJECT, 0, "the disk is full"));
            writes.commit(database);
            assertThat(rig.sluice().alerts()).isEmpty();

            for (int i = 1; i <= 250; i++) {
                writes.append(new AlertRow(rig.clock.instant(), Rig.PROJECT, 0, "alert " + i));
            }
            writes.commit(database);

            assertThat(rig.sluice().alerts())
                    .extracting(RaisedAlert::text)
                    .hasSize(200)
                    .startsWith("the disk is full", "alert 250")
                    .endsWith("alert 52");
        }
    }
}
