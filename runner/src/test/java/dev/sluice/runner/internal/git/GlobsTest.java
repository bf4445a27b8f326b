package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a/**        | a/b/c      | true",
                "a/**        | ab         | false",
                "a/          | a/b        | true",
                "./a         | A          | true",
                "/a          | b/a        | false",
                "**/*.pem    | key.pem    | true",
                "**/*.pem    | a/b/k.pem  | true",
                "*.pem       | a/k.pem    | false",
                "a/**/z      | a/z        | true",
                "ci.{yml,y*l}| ci.yaml    | true",
                "v[0-9]?     | v1a        | true",
                "v[!0-9]     | v1         | false",
                "[z-a]       | [z-a]      | true",
                "a.b(        | axb(       | false",
                "**          | a/b        | true"
            })
    void matchesFromTheRoot(String glob, String path, boolean matches) {
        assertThat(new Globs(List.of(glob)).matches(path)).isEqualTo(matches);
    }
}
