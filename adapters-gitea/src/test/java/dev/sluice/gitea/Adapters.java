package dev.sluice.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.gitea.GiteaRepository;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/** The adapters as a project would set them up for a repository. */
final class Adapters {
    static final String SECRET = "made-up-webhook-secret";

    private Adapters() {}

    static GiteaBoard.Builder board(GiteaRepository repository) {
        return GiteaBoard.builder()
                .endpoint(repository.endpoint())
                .repository(repository.name())
                .token(repository.bot().token())
                .webhookSecret(SECRET)
                .label("sluice");
    }

    static GiteaForge.Builder forge(GiteaRepository repository) {
        return GiteaForge.builder()
                .endpoint(repository.endpoint())
                .repository(repository.name())
                .token(repository.bot().token())
                .webhookSecret(SECRET);
    }

    static GiteaRepository withLabels(GiteaRepository repository) {
        repository.defineColumns("Todo", "In Progress", "Done");
        repository.defineLabel("sluice", false);
        return repository;
    }

    static Card read(Board board, long number) {
        return board.read(Set.of(Long.toString(number))).cards().get(0);
    }

    /** Gitea takes in a push a moment after it has accepted it. */
    static void eventually(Runnable step) {
        await().atMost(Duration.ofSeconds(90))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(300))
                .ignoreException(ServiceException.class)
                .untilAsserted(step::run);
    }

    /** Gitea's times are whole seconds. */
    static void awaitNextSecond() {
        long second = Instant.now().getEpochSecond();
        await().until(() -> Instant.now().getEpochSecond() > second);
    }

    static void assertFails(Kind kind, String words, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(ServiceException.class, failure -> {
            assertThat(failure).hasMessageContaining(words);
            assertThat(failure.kind()).isEqualTo(kind);
        });
    }
}
