package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words the commits that Sluice makes of what a job left in its worktree. */
record CommitMessages(Project project) {
    private static final Pattern TASK = Pattern.compile(" \\(([a-z][a-z0-9-]*)\\)");

    String of(JobOrder order) {
        String key = order.brief().key();
        String title = Titles.typed(order.brief().title(), project.commitType());
        Optional<String> task = order.task().map(Task::name);
        if (task.isEmpty() && order.stage().access() == Stage.Access.EDIT_LESSONS) {
            return subject(key, (Titles.isConventional(title) ? "docs: " : "") + "Record what was learnt", task);
        }
        return subject(key, title, task);
    }

    /** Whether a job for this card would get this subject, with any task, and whatever the project's type was then. */
    static boolean isFor(Card card, String subject) {
        String found = Prose.inert(subject, card.key());
        String title = Titles.typed(card.title(), Titles.typeOf(found));
        return Stream.concat(
                        Stream.of(Optional.<String>empty()),
                        TASK.matcher(found).results().map(task -> Optional.of(task.group(1))))
                .anyMatch(task -> Prose.inert(subject(card.key(), title, task), card.key())
                        .equals(found));
    }

    private static String subject(String key, String title, Optional<String> task) {
        String note = task.map(" (%s)"::formatted).orElse("");
        return Titles.conventional(key, title, note)
                .orElseGet(() -> key + ": " + Prose.inert(Prose.line(title, 100) + note, key));
    }
}
