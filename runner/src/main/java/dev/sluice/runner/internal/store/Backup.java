package dev.sluice.runner.internal.store;

import java.nio.file.Path;

/** Copies the database while it is in use. */
public final class Backup {
    private Backup() {}

    public static void write(StateFolder state, Path file) {
        throw new UnsupportedOperationException();
    }
}
