package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebTokenTest {
    private static final String OWN = "made-up-token-of-my-own";

    @TempDir
    Path state;

    @Test
    void aTokenIsPrivateAndLastsUntilItsFileIsDeleted() throws IOException {
        WebToken.readOrMake(state);
        String first = Files.readString(file()).strip();

        assertThat(first).matches("[0-9a-f]{64}");
        assertThat(mode()).isEqualTo("rw-------");
        assertThat(WebToken.readOrMake(state).is(first)).isTrue();
        Files.delete(file());
        assertThat(WebToken.readOrMake(state).is(first)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {OWN, "\uFEFF" + OWN + "\r\n", " \t" + OWN + " \n\n", OWN + "\u00A0"})
    void aFileSavedByHandIsReadAndMadePrivate(String text) throws IOException {
        Files.writeString(file(), text);
        Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(WebToken.readOrMake(state).is(OWN)).isTrue();
        assertThat(mode()).isEqualTo("rw-------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF \r\n"})
    void aBlankFileGetsANewToken(String text) throws IOException {
        Files.writeString(file(), text);

        assertThat(WebToken.readOrMake(state).is("")).isFalse();
        assertThat(Files.readString(file())).matches("[0-9a-f]{64}\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", OWN + "\n" + OWN, OWN + " more", OWN + "é"})
    void oneThatIsShortOrCannotBeSentIsRefusedWithoutBeingShown(String text) throws IOException {
        Files.writeString(file(), text);

        assertThatThrownBy(() -> WebToken.readOrMake(state))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(file().toString(), "one word of 20")
                .hasMessageNotContaining(text);
        assertThat(file()).usingCharset(StandardCharsets.UTF_8).hasContent(text);
    }

    private Path file() {
        return state.resolve("web-token");
    }

    private String mode() throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file()));
    }
}
