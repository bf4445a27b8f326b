package dev.sluice.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Forge;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.gitea.GiteaRepository;
import dev.sluice.simulators.gitea.GiteaServer;
import dev.sluice.simulators.gitea.GiteaUser;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Settings, tokens, and what each failure counts as. */
class GiteaConnectionTest {
    @Test
    void everySpellingOfAnAddressClaimsTheSameCardsAndQuota() {
        GiteaBoard plain =
                board("https://example.com/git", "acme/shop").label("sluice").build();
        GiteaBoard typed =
                board("https://Example.com:443/git/api/v1/", " Acme/Shop.git ").build();

        assertThat(typed.claim().orElseThrow().overlaps(plain.claim().orElseThrow()))
                .isTrue();
        assertThat(board("https://example.com/other", "acme/shop")
                        .build()
                        .claim()
                        .orElseThrow()
                        .overlaps(plain.claim().orElseThrow()))
                .isFalse();
        assertThat(typed.quota()).isEqualTo(plain.quota()).get().asString().doesNotContain("made-up");
    }

    @Test
    void aMalformedSettingIsNamedAndNotQuoted() {
        assertThatThrownBy(board("https://me:hush@example.com", "acme/shop")::build)
                .hasMessageContaining("no login")
                .hasMessageNotContaining("hush");
        assertThatThrownBy(board("https://example.com", "acme/..")::build).hasMessageContaining("owner/name");
        assertThatThrownBy(board("https://example.com", "acme/shop").label(" ")::build)
                .hasMessageContaining("label");
        assertThatThrownBy(GiteaForge.builder()::build).hasMessageContaining("endpoint is missing");
    }

    @Test
    void itHoldsItsSecretsAndOffersGitTheTokenOnlyAtItsOwnPort() {
        GiteaRepository repository = GiteaRepository.create();
        GiteaForge forge = Adapters.forge(repository).build();

        assertThat(forge.secrets()).containsExactlyInAnyOrder(repository.bot().token(), Adapters.SECRET);
        assertThat(forge.gitCredentials().orElseThrow().host())
                .isEqualTo(repository.endpoint().getAuthority());
        assertThat(forge.isPublic()).isFalse();
        repository.owner().patch(repository.at(""), Map.of("private", false));
        assertThat(forge.isPublic()).isTrue();
    }

    @Test
    void lostAccessIsNoDeletedCard() {
        GiteaRepository repository = Adapters.withLabels(GiteaRepository.create());
        repository.file(repository.owner(), "A task", "");
        Board board = Adapters.board(repository).build();

        repository.owner().patch(repository.at(""), Map.of("has_issues", false));
        Adapters.assertFails(Kind.UNAUTHORIZED, "issues turned off", board::diagnose);
        Adapters.assertFails(Kind.UNAUTHORIZED, "issues turned off", () -> board.read(Set.of("1")));
        repository.owner().patch(repository.at(""), Map.of("has_issues", true));

        repository.grant(repository.bot(), "read");
        Adapters.assertFails(Kind.UNAUTHORIZED, "can't write", board::diagnose);
        Adapters.assertFails(Kind.UNAUTHORIZED, "403", () -> board.move("1", "Todo"));

        repository
                .owner()
                .call(
                        "DELETE",
                        repository.at("/collaborators/" + repository.bot().login()),
                        Map.of());
        Adapters.assertFails(Kind.UNAUTHORIZED, "shows no repository", () -> board.read(Set.of("1")));
        Adapters.assertFails(Kind.UNAUTHORIZED, "shows no repository", () -> board.poll(Optional.empty()));
    }

    @Test
    void aWrongTokenOrAMissingScopeIsFoundBeforeAnyWrite() {
        GiteaRepository repository = GiteaRepository.create();
        Adapters.assertFails(
                Kind.UNAUTHORIZED,
                "401",
                Adapters.forge(repository).token("0".repeat(40)).build()::diagnose);

        Map.of(
                        "write:issue", List.of("write:repository", "read:issue", "read:user"),
                        "write:repository", List.of("read:repository", "write:issue", "read:user"),
                        "read:user", List.of("write:repository", "write:issue"))
                .forEach((missing, scopes) -> {
                    GiteaUser bot = repository.grant(GiteaServer.shared().account("bot", scopes), "write");
                    Forge forge = Adapters.forge(repository).token(bot.token()).build();
                    Adapters.assertFails(Kind.UNAUTHORIZED, "required=[" + missing, forge::diagnose);
                });
    }

    @Test
    void aRenamedRepositoryIsFollowed() {
        GiteaRepository repository = Adapters.withLabels(GiteaRepository.create());
        repository.file(repository.owner(), "A task", "");
        repository.block(1, repository, repository.file(repository.owner(), "First this", ""));
        repository.owner().patch(repository.at(""), Map.of("name", "store"));

        Card moved = Adapters.board(repository).build().move("1", "Todo");

        assertThat(moved.column()).isEqualTo("Todo");
        assertThat(moved.blockers()).containsExactly(new Blocker("2", "#2", Progress.OPEN));
    }

    private static GiteaBoard.Builder board(String endpoint, String repository) {
        return GiteaBoard.builder()
                .endpoint(URI.create(endpoint))
                .repository(repository)
                .token("made-up");
    }
}
