package dev.sluice.runner.internal.bridge;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the bridge is told. It travels as a process argument, so it holds no secret and none of the ticket's text.
 *
 * @param directory the session's, without links
 * @param startSeconds how long the program may take to answer each request before the prompt
 * @param keepsMode whether the session stays in the mode that the program starts it in
 * @param task null to open a session and send no prompt
 */
public record Terms(
        String directory,
        long startSeconds,
        @Nullable String model,
        @Nullable String effort,
        boolean keepsMode,
        Rights rights,
        @Nullable Task task) {
    /**
     * What the program is allowed when it asks.
     *
     * @param readable the files and folders that it may read
     * @param writable the folders in which it may edit
     * @param commands those that it may run, word for word
     * @param runsAnything whether it may run any other command
     * @param usesAnything whether it may also fetch, and use tools of its own such as an MCP server's
     */
    public record Rights(
            List<String> readable,
            List<String> writable,
            List<String> commands,
            boolean runsAnything,
            boolean usesAnything) {
        public static final Rights NONE = new Rights(List.of(), List.of(), List.of(), false, false);
    }

    /**
     * What goes with the prompt.
     *
     * @param schema the answer's
     * @param note a paragraph to follow the prompt, or empty
     * @param attachments the folder of the ticket's files, which needn't exist
     * @param folders further folders for the program's workspace
     */
    public record Task(
            String schema,
            String note,
            String attachments,
            List<String> folders,
            @Nullable Long remainingTokens,
            @Nullable Double remainingUsd) {}
}
