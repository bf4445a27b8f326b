package dev.sluice.runner.internal.sandbox;

import dev.sluice.port.Stage;

/** What a process is run for. Each role has package caches of its own, so that none runs what another planted. */
public enum Purpose {
    /** Makes a change. */
    DEVELOP,
    /** Judges a change. */
    REVIEW,
    /** Stands for CI. */
    CHECK,
    /** Runs no unmerged code, and may hold credentials for production. */
    OPERATE;

    public static Purpose of(Stage stage) {
        return switch (stage.access()) {
            case READ, EDIT, EDIT_LESSONS -> DEVELOP;
            case TEST -> REVIEW;
            case VERIFY -> OPERATE;
        };
    }
}
