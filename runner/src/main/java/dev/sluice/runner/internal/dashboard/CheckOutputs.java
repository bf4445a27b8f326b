package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.Check;
import dev.sluice.runner.Change;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.log.TerminalText;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What checks printed. The local check's output is a file away, while a remote forge's is asked for once and kept. */
final class CheckOutputs {
    /** A check may have run again and failed anew while no page was open to see it. */
    private static final Duration LIFE = Duration.ofMinutes(10);

    private static final Duration FAILURE_LIFE = Duration.ofMinutes(1);

    /** @param atForge whether the forge can be asked for the output */
    record Shown(Check check, Optional<String> output, boolean atForge) {
        String tone() {
            return switch (check.state()) {
                case FAILED -> "trouble";
                case PENDING -> "working";
                case PASSED -> "finished";
                case SKIPPED -> "parked";
            };
        }
    }

    private final Sluice sluice;
    private final KnownSecrets secrets;
    private final Map<String, Asked> asked = new ConcurrentHashMap<>();

    CheckOutputs(Sluice sluice, KnownSecrets secrets) {
        this.sluice = sluice;
        this.secrets = secrets;
    }

    /** The failing ones first. It calls no service. */
    List<Shown> of(Tile tile, Change change) {
        forgetIfOutdated(tile, change);
        boolean isLocal = sluice.projects().stream()
                .anyMatch(project ->
                        project.name().equals(tile.project()) && project.forge().isEmpty());
        Optional<String> output = change.head()
                .filter(head -> isLocal && !change.checks().isEmpty())
                .flatMap(head -> sluice.localForge(tile.project()).checkOutput(head))
                .map(this::plain)
                .filter(text -> !text.isEmpty());
        return change.checks().stream()
                .sorted(Comparator.comparing(check -> check.state() != Check.State.FAILED))
                .map(check -> new Shown(check, output, !isLocal && check.state() == Check.State.FAILED))
                .toList();
    }

    String fromForge(Tile tile, Change change, String name) {
        forgetIfOutdated(tile, change);
        if (change.checks().stream()
                .noneMatch(check -> check.name().equals(name) && check.state() == Check.State.FAILED)) {
            return "This check isn't failing.";
        }
        return plain(asked.computeIfAbsent(key(tile), any -> new Asked(change)).output(name));
    }

    private void forgetIfOutdated(Tile tile, Change change) {
        String key = key(tile);
        asked.entrySet()
                .removeIf(entry -> entry.getValue().hasExpired()
                        || (entry.getKey().equals(key) && !entry.getValue().isAbout(change)));
    }

    private static String key(Tile tile) {
        return Links.ticket(tile.project(), tile.key());
    }

    /** As a terminal would leave it. A code may have stood in the middle of a secret. */
    private String plain(String printed) {
        return secrets.redact(TerminalText.plain(printed)).strip();
    }

    /** One call to the forge, for all the failing checks of a head and all the pages that show them. */
    private static final class Asked {
        private final Change change;
        private final long at = System.nanoTime();
        private Optional<Map<String, String>> answer = Optional.empty();
        private volatile Optional<SluiceException> failure = Optional.empty();

        Asked(Change change) {
            this.change = change;
        }

        boolean isAbout(Change other) {
            return change.head().equals(other.head()) && change.checks().equals(other.checks());
        }

        boolean hasExpired() {
            return System.nanoTime() - at > (failure.isPresent() ? FAILURE_LIFE : LIFE).toNanos();
        }

        synchronized String output(String name) {
            if (answer.isEmpty() && failure.isEmpty()) {
                try {
                    answer = Optional.of(change.failingOutput());
                } catch (SluiceException e) {
                    failure = Optional.of(e);
                }
            }
            return Optional.ofNullable(answer.orElseThrow(failure::orElseThrow).get(name))
                    .filter(output -> !output.isBlank())
                    .orElse("The forge has no output for this check.");
        }
    }
}
