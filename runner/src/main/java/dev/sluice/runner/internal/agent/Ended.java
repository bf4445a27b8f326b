package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.process.Tail;
import dev.sluice.runner.internal.sandbox.Box;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;

/** A call that has ended. */
public record Ended(Stage stage, Supervised run, Exit exit, Instant now) {
    private static final int QUOTED_BYTES = 2000;

    /** The failure that a way of ending stands for. Its first line is the reason, and any output follows a blank line. */
    public static Answer failure(String subject, Exit exit, String output) {
        Failure failure = switch (exit.cause()) {
            case DEADLINE, STALLED -> Failure.TIMEOUT;
            case MISSING, NO_SANDBOX -> Failure.MISSING_PROGRAM;
            default -> exit.wasCutShort() ? Failure.LOST : Failure.AGENT_ERROR;
        };
        return Answer.failed(failure, (subject + " " + exit.describe() + "\n\n" + output).strip());
    }

    /** The answer, unless it is an unexplained error that a full disk accounts for. */
    public Answer allowingForFullDisk(Answer answer) {
        return exit.cause() == Exit.Cause.DISK_FULL && answer.failure().equals(Optional.of(Failure.AGENT_ERROR))
                ? answer.toBuilder()
                        .failure(Failure.LOST)
                        .text(failure("the agent", exit, answer.text()).text())
                        .build()
                : answer;
    }

    /** A built-in program's answer. What it says of a refused login or connection doesn't help in a sandbox. */
    Answer allowingForSandbox(Answer answer) {
        if (answer.failure().isEmpty() || !Box.of(run).exists()) {
            return answer;
        }
        String text = switch (answer.failure().orElseThrow()) {
            case AUTH -> "run `sluice login`, or check the key that the agent's `env` lists. It said: " + answer.text();
            case NETWORK -> answer.text() + proxysNotices(answer.text());
            default -> answer.text();
        };
        return answer.toBuilder().text(text).build();
    }

    /** A program doesn't quote why its tunnel was refused, but the proxy says so on the job's standard error. */
    private String proxysNotices(String quoted) {
        return Tail.of(run.stderr(), QUOTED_BYTES)
                .lines()
                .filter(line -> Complaints.PROXY.matcher(line).lookingAt() && !quoted.contains(line))
                .map(line -> "\n" + line)
                .collect(Collectors.joining());
    }

    boolean wasCutOff() {
        return exit.wasCutShort() || exit.cause() == Exit.Cause.DEADLINE || exit.cause() == Exit.Cause.STALLED;
    }

    /** When the output ended. A call may be collected hours later, and "resets 3pm" must not then mean tomorrow. */
    Instant lastSpoke() {
        long written = run.stdout().toFile().lastModified();
        return written == 0 ? now : now.minus(Duration.ofMillis(Math.max(0, System.currentTimeMillis() - written)));
    }

    /** For a command-line tool that printed no final event. What it last complained of may still tell why. */
    Answer unfinished(Optional<Answer> lastComplaint) {
        String errors = (plainLastLine() + "\n" + Tail.of(run.stderr(), QUOTED_BYTES)).strip();
        if (exit.cause() != Exit.Cause.EXITED || wasCutOff()) {
            return failure("the agent", exit, errors);
        }
        if (exit.status() == 126 || exit.status() == 127) {
            return Answer.failed(Failure.MISSING_PROGRAM, "the agent's program couldn't run\n\n" + errors);
        }
        return lastComplaint
                .or(() -> Complaints.classify(errors, lastSpoke()))
                .orElseGet(() -> exit.succeeded()
                        ? Answer.failed(Failure.SCHEMA_INVALID, "the agent ended without a result")
                        : failure("the agent", exit, errors));
    }

    /** A tool that fails before its first event may say why on standard output. Part of an event is the model's text. */
    private String plainLastLine() {
        String end = Tail.of(run.stdout(), QUOTED_BYTES);
        String line = end.substring(end.lastIndexOf('\n') + 1);
        return line.startsWith("{") || line.startsWith("…") ? "" : line;
    }

    String output() {
        return run.tail(QUOTED_BYTES);
    }
}
