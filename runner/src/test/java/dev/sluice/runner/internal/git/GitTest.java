package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.port.ServiceException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
    @Test
    void aGitThatWasKilledHasNotSaidNo(@TempDir Path folder) {
        Git git = Git.in(folder, Map.of()).setting("alias.die", "!kill -TERM $$");

        assertThatExceptionOfType(ServiceException.class)
                .isThrownBy(() -> git.attempt("die"))
                .satisfies(failure -> assertThat(failure.kind()).isEqualTo(ServiceException.Kind.UNAVAILABLE));
    }
}
