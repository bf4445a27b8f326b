package dev.sluice.plugin;

import java.util.Optional;

/** The keys that a configuration sets for one service. Letter case is ignored, and a key with no value counts as absent. */
public interface Options {
    /**
     * The key's value, if the configuration sets one.
     *
     * @throws IllegalArgumentException if the key isn't among the declared ones
     */
    Optional<Option> get(String key);

    /** Like {@link #get}, but leaving the key out is the user's mistake. */
    default Option require(String key) {
        return get(key).orElseThrow(() -> mistake("needs `" + key + "`"));
    }

    /** An exception to throw, whose message is the file, the line, the service's key and then these words. */
    RuntimeException mistake(String predicate);
}
