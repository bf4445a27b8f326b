package dev.sluice.workflow.kit;

import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Story;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.WorkflowBuilder.Meaning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The journal's words. A row needs none: it is told by its event and by what its target state means, and the kit's own rows
 * come with theirs.
 */
public final class Stories {
    private static final String EVENT = "{event}";
    private static final int LONGEST_QUOTE = 300;

    private final Map<String, Story> told = new HashMap<>();
    private final Map<String, Story> suggested = new HashMap<>();

    Stories() {}

    /**
     * Gives the rows of these names their own words.
     *
     * @param words whole sentences. {@code {event}} stands for a clause on the event, such as "the agent wrote a plan", and has what
     *     the agent or the person said quoted at the end
     */
    public void tell(String words, String... rows) {
        List.of(rows).forEach(row -> told.put(row, new Story(words, false)));
    }

    /** As {@link #tell}, for rows that are bookkeeping, which the journal shows only on request. */
    public void routine(String words, String... rows) {
        List.of(rows).forEach(row -> told.put(row, new Story(words, true)));
    }

    /** A part's words for a row whose name it doesn't fix. */
    void suggest(String row, String words) {
        suggested.putIfAbsent(row, new Story(words, false));
    }

    Set<String> told() {
        return new TreeSet<>(told.keySet());
    }

    Story of(
            String row,
            Event event,
            Optional<Meaning> entered,
            List<String> effects,
            Function<Column, String> columns) {
        EventAccount account = EventAccount.of(event, columns);
        Story template = Optional.ofNullable(told.get(row))
                .or(() -> Optional.ofNullable(suggested.get(row)))
                .or(() -> KitStories.of(row))
                .orElseGet(() -> new Story(derived(event, entered, effects), false));
        boolean quotes = template.text().contains(EVENT) && !account.quote().isBlank();
        String text = Prose.sentence(Prose.line(template.text().replace(EVENT, account.clause()), Integer.MAX_VALUE))
                + (quotes ? " “" + Prose.gist(account.quote(), LONGEST_QUOTE) + "”" : "");
        return new Story(text, template.routine() || (entered.isEmpty() && acknowledges(event, effects)));
    }

    private static String derived(Event event, Optional<Meaning> entered, List<String> effects) {
        Optional<String> outcome = entered.map(Stories::outcome);
        if (event instanceof Pulse) {
            return outcome.orElse(
                    effects.isEmpty() ? "Sluice noted where the ticket stands" : "Sluice took its next step");
        }
        return EVENT + outcome.map(next -> ", so " + next).orElse("");
    }

    private static String outcome(Meaning entered) {
        return switch (entered.phase()) {
            case QUEUED -> "the ticket is queued";
            case WORKING, AWAITING ->
                entered.waitingFor().isEmpty()
                        ? "the ticket goes on"
                        : "the ticket now waits for " + entered.waitingFor();
            case FAILED -> "the ticket needs a person";
            case RELEASED -> "Sluice leaves the ticket alone";
            case FINISHED -> "the ticket is finished";
        };
    }

    /** Whether the event only says that something Sluice asked for was done, or led to nothing. */
    private static boolean acknowledges(Event event, List<String> effects) {
        return event instanceof MoveDone
                || event instanceof CardConfirmed
                || event instanceof Asked
                || ((event instanceof Pulse || event instanceof PrSeen) && effects.isEmpty());
    }
}
