package dev.sluice.adapters.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class SignaturesTest {
    // Test case 2 of RFC 4231.
    private static final byte[] BODY = "what do ya want for nothing?".getBytes(StandardCharsets.UTF_8);
    private static final String SIGNATURE = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";

    @Test
    void onlyTheRightSignatureMatches() {
        assertThat(Signatures.matches("Jefe", BODY, SIGNATURE)).isTrue();
        assertThat(Signatures.matches("jefe", BODY, SIGNATURE)).isFalse();
        assertThat(Signatures.matches("Jefe", BODY, SIGNATURE.substring(0, 62))).isFalse();
        assertThat(Signatures.matches("Jefe", BODY, "")).isFalse();
        assertThat(Signatures.matches("Jefe", BODY, "not hex")).isFalse();
    }
}
