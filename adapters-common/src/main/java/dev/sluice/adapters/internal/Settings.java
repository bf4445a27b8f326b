package dev.sluice.adapters.internal;

import java.net.URI;

/** Checks what an adapter is built with. A complaint never quotes the value, which may be a secret. */
public final class Settings {
    private Settings() {}

    /** The value without surrounding space. */
    public static String required(String what, String value) {
        if (value.isBlank()) {
            throw new IllegalArgumentException(what + " is missing or empty");
        }
        return value.strip();
    }

    public static URI webAddress(String what, URI address) {
        if (!String.valueOf(address.getScheme()).matches("(?i)https?") || address.getHost() == null) {
            throw new IllegalArgumentException(what + " must be an http or https URL");
        }
        return address;
    }
}
