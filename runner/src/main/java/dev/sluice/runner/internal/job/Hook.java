package dev.sluice.runner.internal.job;

import dev.sluice.runner.Hooks;
import java.util.Optional;

/** The moments at which a project may run a command in a worktree. */
enum Hook {
    AFTER_CREATE("afterCreate"),
    BEFORE_RUN("beforeRun"),
    AFTER_RUN("afterRun"),
    BEFORE_REMOVE("beforeRemove");

    private final String key;

    Hook(String key) {
        this.key = key;
    }

    /** Its name in the configuration. */
    String key() {
        return key;
    }

    Optional<String> script(Hooks hooks) {
        return switch (this) {
            case AFTER_CREATE -> hooks.afterCreate();
            case BEFORE_RUN -> hooks.beforeRun();
            case AFTER_RUN -> hooks.afterRun();
            case BEFORE_REMOVE -> hooks.beforeRemove();
        };
    }
}
