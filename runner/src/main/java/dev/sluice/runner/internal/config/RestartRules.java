package dev.sluice.runner.internal.config;

import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.config.Outline.Entry;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Refuses the changes that a running Sluice can't make, and those that a half-saved file could. Such a file has lost its
 * end, so no setting may go from the end or stop short there. A safeguard may not go from anywhere, since the same edit may
 * have moved it to the end.
 */
final class RestartRules {
    private static final int NAMED = 5;

    private static final Pattern SAFEGUARDS = Pattern.compile("projects/[^/]+/("
            + "(budget|board|forge|gates|verify|review/lenses)/.*"
            + "|base|operators|protectedpaths|lessonpaths|preflight|humanmoves|sandbox/enabled|checks/required"
            + "|agent/(stages/[^/]+/)?(type|command))");
    private static final Pattern LISTS_OF_SAFEGUARDS =
            Pattern.compile("projects/[^/]+/(protectedpaths|checks/required)");

    private final Revision before;
    private final Revision after;

    RestartRules(Revision before, Revision after) {
        this.before = before;
        this.after = after;
    }

    static UsageException needsRestart(String change) {
        return new UsageException(change + " needs a restart. Undo that, or restart `sluice run`.");
    }

    void check() {
        if (!before.config().state().equals(after.config().state())) {
            throw needsRestart("changing state");
        }
        if (!before.config().executor().equals(after.config().executor())) {
            throw needsRestart("changing executor");
        }
        before.config().projects().forEach(this::checkProject);
        refuseRemoval(this::isALostSafeguard, "");
        int lastKept = before.outline.entries().stream()
                .filter(entry -> !entry.inherited() && !isGone(entry))
                .mapToInt(entry -> entry.setting().line())
                .max()
                .orElse(0);
        refuseRemoval(
                entry -> isGone(entry) && (entry.inherited() || entry.setting().line() > lastKept),
                ", as a half-saved file would,");
        List<Entry> changed = after.changedSince(before);
        changed.stream().filter(this::stopsInMidLine).findFirst().ifPresent(entry -> {
            throw new UsageException("the file stops in the value of " + entry.key()
                    + ", so it may be half saved. End it with a line break, or restart `sluice run`.");
        });
        refuseRemoval(
                entry -> after.content().isStartOf(before.content())
                        || (entry.setting().line() >= lastKept && hasLostItsLastLines(entry)),
                " in part, as a half-saved file would,");
    }

    private void checkProject(Project project) {
        String key = "projects." + project.name();
        Project changed = after.config().projects().stream()
                .filter(other -> other.name().equals(project.name()))
                .findFirst()
                .orElseThrow(() -> needsRestart("removing " + key));
        if (!changed.workflow().equals(project.workflow())) {
            throw needsRestart("changing " + key + ".workflow");
        }
        if (project.sandbox().enabled() && !changed.sandbox().enabled()) {
            throw needsRestart("turning off " + key + ".sandbox");
        }
    }

    private void refuseRemoval(Predicate<Entry> refused, String manner) {
        List<Entry> lost = before.outline.entries().stream()
                .filter(entry -> !before.outline.agrees(after.outline, entry.id()))
                .filter(refused)
                .toList();
        if (!lost.isEmpty()) {
            throw needsRestart("removing "
                    + lost.stream()
                            .limit(NAMED)
                            .map(entry -> (manner.isEmpty() && !isGone(entry) ? "an item of " : "") + entry.key())
                            .collect(Collectors.joining(", "))
                    + (lost.size() > NAMED ? " and " + (lost.size() - NAMED) + " more" : "")
                    + manner);
        }
    }

    private boolean isALostSafeguard(Entry entry) {
        if (isGone(entry)) {
            return SAFEGUARDS.matcher(entry.id()).matches() || isOfAChat(entry);
        }
        // An item that starts with ! is an exemption.
        return LISTS_OF_SAFEGUARDS.matcher(entry.id()).matches()
                && entry.values().stream()
                        .anyMatch(item -> !item.startsWith("!") && !now(entry).contains(item));
    }

    private boolean isOfAChat(Entry entry) {
        return before.config().plugins().chats.keySet().stream()
                .anyMatch(chat -> entry.id().matches("projects/[^/]+/" + chat + "/.*"));
    }

    /** A key that falls back to an anchor's value is gone too. */
    private boolean isGone(Entry entry) {
        return after.outline
                .find(entry.id())
                .map(kept -> kept.inherited() && !entry.inherited())
                .orElseGet(() -> !after.outline.hasBelow(entry.id()));
    }

    private boolean hasLostItsLastLines(Entry entry) {
        List<String> was = entry.values();
        List<String> is = now(entry);
        return entry.setting().isWrittenAsLines()
                && (isTheStart(is, was) || (is.size() < was.size() && !is.contains(was.get(was.size() - 1))));
    }

    /** Some editors never write a last line break. In their files, only a value that has become shorter is doubted. */
    private boolean stopsInMidLine(Entry entry) {
        Optional<Entry> earlier = before.outline.find(entry.id());
        return isOpenEnded(entry)
                && (before.content().endsALine()
                        || earlier.filter(was -> isTheStart(entry.values(), was.values()))
                                .isPresent());
    }

    /** Whether one more letter in the file would become part of the value. */
    private boolean isOpenEnded(Entry entry) {
        if (after.content().endsALine()) {
            return false;
        }
        try {
            Source longer = after.source.with(after.content().followedBy('x'));
            return !new Outline(longer.read()).agrees(after.outline, entry.id());
        } catch (UsageException closedByAQuoteOrBracket) {
            return false;
        }
    }

    private List<String> now(Entry entry) {
        return after.outline.find(entry.id()).map(Entry::values).orElse(List.of());
    }

    private static boolean isTheStart(List<String> part, List<String> whole) {
        return String.join("\n", whole).startsWith(String.join("\n", part));
    }
}
