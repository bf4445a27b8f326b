package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.runner.internal.log.ErrorLine;
import dev.sluice.runner.internal.log.LogSecrets;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.process.Tail;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Words a command's failure for a card, which has room for a line: as plain text, with the error first. */
record FailureReason(Supervised run, Exit exit, KnownSecrets secrets) {
    private static final int SEARCHED_BYTES = 64 << 10;
    private static final int LONGEST_ERROR = 300;

    /** So much output is taken in at a glance. */
    private static final int FEW_LINES = 3;

    /** An answer that is no failure stays as it is. */
    Answer reword(Answer answer) {
        return answer.failure().isEmpty()
                ? answer
                : answer.toBuilder().text(errorFirst(plain(answer.text()))).build();
    }

    /** A deadline or a kill is itself the error, and so is what an agent reported in its own words. */
    private String errorFirst(String text) {
        String[] parts = text.split("\n\n", 2);
        String ending = parts[0];
        if (parts.length < 2
                || exit.cause() != Exit.Cause.EXITED
                || exit.wasCutShort()
                || !ending.endsWith(exit.describe())) {
            return text;
        }
        String output = parts[1];
        List<String> streams =
                Stream.of(run.stderr(), run.stdout()).map(this::end).toList();
        Optional<String> error = ErrorLine.in(streams);
        if (error.isPresent()) {
            String line = Prose.line(error.orElseThrow(), LONGEST_ERROR);
            return Prose.paragraphs(line + " (" + ending + ")", output.equals(line) ? "" : output);
        }
        return streams.stream()
                .filter(stream ->
                        !stream.isBlank() && (output.lines().count() > FEW_LINES || output.length() > LONGEST_ERROR))
                .map(stream -> stream.substring(stream.lastIndexOf('\n') + 1))
                .filter(line -> !line.startsWith("{\"type\""))
                .findFirst()
                .map(line -> ending + " after printing: " + Prose.bothEnds(line, LONGEST_ERROR) + "\n\n" + output)
                .orElse(text);
    }

    private String end(Path stream) {
        return plain(Tail.of(stream, SEARCHED_BYTES));
    }

    private String plain(String text) {
        return new LogSecrets(secrets).readable(text).strip();
    }
}
