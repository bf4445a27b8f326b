package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A pipeline whose developer says where it runs, and then waits until the test lets that place go on. */
final class HeldTickets {
    final Works works;
    final TestRepository repository;

    private final Path folder;

    HeldTickets(Path folder, String settings) throws IOException {
        this.folder = folder;
        this.repository = TestRepository.bare(folder.resolve("shop.git"));
        this.works = new Works(folder, """
                echo "$SLUICE_STAGE on $WHERE"
                echo "$SLUICE_TICKET $SLUICE_STAGE $WHERE" >>"$here/places"
                if [ "$SLUICE_STAGE" = develop ]; then
                  until [ -e "$here/go-$WHERE" ] || [ ! -d "$here" ]; do sleep 0.1; done
                  echo "$WHERE" >"$SLUICE_TICKET-by-$WHERE.txt"
                fi
                """);
        works.configure(settings + """
                poll: 1s
                projects:
                  shop:
                    repo: shop.git
                    sandbox: {enabled: false}
                    retry: {timeout: [1s]}
                    agent: {type: command, command: [./agent.sh, shop], env: [WHERE]}
                """);
    }

    String add() {
        return works.sluice("add", "A change").ok().strip();
    }

    /** Each call so far, as its ticket, stage and place. */
    List<String> calls() {
        return Disk.read(folder.resolve("places")).orElse("").lines().toList();
    }

    void awaitCall(String call) {
        await().atMost(Shop.PATIENCE).untilAsserted(() -> assertThat(calls()).contains(call));
    }

    void letGo(String place) {
        Disk.write(folder.resolve("go-" + place), "");
    }

    void awaitState(String key, String state) {
        await().atMost(Shop.PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .untilAsserted(() -> assertThat(works.tickets())
                        .anyMatch(ticket -> ticket.path("key").asText().equals(key)
                                && ticket.path("state").asText().equals(state)));
    }

    void awaitExplanation(String key, String words) {
        await().atMost(Shop.PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .untilAsserted(
                        () -> assertThat(works.sluice("explain", key).out()).contains(words));
    }
}
