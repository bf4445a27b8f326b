package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** How a command ended. */
record Outcome(int status, String out, String err) {
    /** Standard output, having checked that the command succeeded. */
    String ok() {
        assertThat(status).as("exit status, after%n%s%s", out, err).isZero();
        return out;
    }

    /** Standard error, having checked that the command failed in this way with a message alone. */
    String failed(int expected) {
        assertThat(status).as("exit status, after%n%s%s", out, err).isEqualTo(expected);
        assertThat(out).isEmpty();
        assertThat(err).doesNotContain("\tat ");
        return err;
    }

    JsonNode json() {
        try {
            return new ObjectMapper().readTree(ok());
        } catch (JsonProcessingException e) {
            throw new AssertionError("not JSON: " + out, e);
        }
    }
}
