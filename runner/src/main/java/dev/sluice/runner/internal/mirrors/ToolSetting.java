package dev.sluice.runner.internal.mirrors;

/** A value as the operator typed it, which may hold a secret. */
record ToolSetting(String value, Origin source) {
    static String unquoted(String text) {
        return text.strip().replaceFirst("^([\"'])(.*)\\1$", "$2").strip();
    }
}
