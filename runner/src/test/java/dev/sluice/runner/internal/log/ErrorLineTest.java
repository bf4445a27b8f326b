package dev.sluice.runner.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorLineTest {
    /** A slash ends a line, and the line that is expected stands in angle brackets. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Traceback (most recent call last):/  File "a.py", line 1/    raise ValueError("x")/<ValueError: x>
            <java.lang.IllegalStateException: closed>/\tat a.B.fail(B.java:1)/\tat a.B.error(B.java:2)
            npm error code E404/<npm error 404 Not Found - GET left-pad>/npm error A complete log is elsewhere
            [INFO] building/<[ERROR] Failed to execute goal>/[ERROR] /[ERROR] For more, see the wiki
            <a.c:1:2: error: expected a name>/make: *** [all] Error 1
            error: retrying/one/two/three/<fatal: repository not found>
            2027-01-01T07:06:02.803Z <ERROR the pool is closed>/shutting down
            compiled with 0 errors/<sh: 1: lint: not found>
            test_error_handling ok/warning: error: in a warning/12 passed, 0 failed
            """)
    void theLineThatSaysWhatWentWrongIsPicked(String output) {
        String plain = output.replace('/', '\n').replaceAll("[<>]", "");

        assertThat(ErrorLine.in(List.of(plain)).orElse(""))
                .isEqualTo(output.contains("<") ? output.replaceAll(".*<|>.*", "") : "");
    }
}
