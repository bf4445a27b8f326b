package dev.sluice.runner.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TerminalTest {
    @Test
    void noSecretOfAnyProjectInTheConfigurationIsPrinted(@TempDir Path dir) throws IOException {
        Files.writeString(dir.resolve("sluice.yaml"), """
                projects:
                  shop:
                    repo: https://robot:made-up-login@example.com/shop.git
                    agent: {type: claude, env: [NPM_TOKEN, NODE_ENV]}
                  docs:
                    repo: https://example.com/docs.git
                    board: {type: linear, team: ENG, label: sluice, token: $LINEAR}
                """);
        Map<String, String> environment =
                Map.of("NPM_TOKEN", "made-up-npm", "NODE_ENV", "production", "LINEAR", "made-up-linear");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, false, environment, dir, stop -> {});
        Setup.load(terminal, Path.of("sluice.yaml"), Optional.of("shop"), false);

        terminal.hide(terminal.hidden().and(new KnownSecrets.Secret("(a later one)", "found-out-later")));

        terminal.out().print("found-out-later production made-up-");
        terminal.outBytes().write("npm made-up-login made-up".getBytes(UTF_8));
        terminal.err().print("made-up-linear");
        terminal.flush();

        assertThat(out.toString(UTF_8))
                .isEqualTo("(a later one) production $NPM_TOKEN (the repository's login) made-up");
        assertThat(err.toString(UTF_8)).isEqualTo("(a board, forge or chat secret)");
    }
}
