package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.port.Forge;
import dev.sluice.simulators.github.InstalledApp;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An app's id and key, as people paste them. */
class GitHubAppKeyTest extends Simulated {
    private static final String KEY = InstalledApp.privateKey();
    private static final String LINE = KEY.lines().toList().get(3);

    static Stream<Named<String>> pasted() {
        return Stream.of(
                Named.of("as issued", KEY),
                Named.of("with CRLF and a BOM", "\uFEFF" + KEY.replace("\n", "\r\n")),
                Named.of("with escapes", KEY.replace("\n", "\\n")),
                Named.of("in quotes, with escaped CRLF", '"' + KEY.replace("\n", "\\r\\n") + '"'),
                Named.of("on one line", KEY.replace("\n", " ")),
                Named.of("indented", KEY.indent(4)));
    }

    @ParameterizedTest
    @MethodSource("pasted")
    void aKeyWorksAndIsKnownAsItsFileHasIt(String key) {
        Forge forge = appForge().app(InstalledApp.ID, key).build();

        assertThat(forge.secrets()).contains(key, KEY.strip());
        assertThat(forge.diagnose()).isEmpty();
    }

    @Test
    void pkcs8AndAClientIdWorkToo() {
        Forge forge = appForge()
                .app(" " + InstalledApp.CLIENT_ID + "\r\n", InstalledApp.privateKeyInPkcs8())
                .build();

        assertThat(forge.diagnose()).isEmpty();
    }

    static Stream<Arguments> unusable() {
        String mistyped = (LINE.startsWith("A") ? "B" : "A") + LINE.substring(1);
        return Stream.of(
                arguments("not its name", "/etc/sluice/app.private-key.pem"),
                arguments("isn't the text", ""),
                arguments("isn't the text", KEY.repeat(100)),
                arguments("cut short", "-----BEGIN"),
                arguments("cut short", KEY.substring(0, 900)),
                arguments("damaged", KEY.replace(LINE, "")),
                arguments("damaged", KEY.replace(LINE, mistyped)),
                arguments("damaged", KEY.replace(LINE, LINE + "!")),
                arguments("passphrase", KEY.replace("RSA", "ENCRYPTED").replace("-----\n", "-----\n ")),
                arguments("passphrase", KEY.replaceFirst("\n", "\nProc-Type: 4,ENCRYPTED\n")),
                arguments("another kind", KEY.replace(" RSA ", " OPENSSH ")),
                arguments("another kind", KEY.replace(" RSA PRIVATE ", " PUBLIC ")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("unusable")
    void anUnusableKeyIsRefusedWithItsCause(String cause, String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> appForge().app(InstalledApp.ID, key))
                .withMessageContaining(cause)
                .withMessageNotContaining(LINE)
                .withNoCause();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "my-app", "0", "1,\"exp\":2"})
    void anIdOfAnotherFormIsRefused(String id) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> appForge().app(id, KEY))
                .withMessageContaining("App ID");
    }

    @Test
    void aTokenBesideAnAppIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> appBoard().token("ghp_x").build())
                .withMessageContaining("not both");
    }
}
