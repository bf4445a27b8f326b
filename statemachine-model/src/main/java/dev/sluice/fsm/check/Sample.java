package dev.sluice.fsm.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One situation, every step from it, and notes of all that a search would learn there. Situations that share a key must
 * have equal notes. Labels, the order of actions and the contents of effects aren't noted: they may hold serial numbers
 * that the key is right to drop.
 */
final class Sample<S extends Enum<S>, F, E, X, W> {
    /** The step by the action at this index, and the key that it reaches. */
    record Exit<S extends Enum<S>, F, E, X, W>(
            int action, Playthrough<S, F, E, X, W> route, Object key, boolean keepsKey) {
        Step<S, F, E, X, W> step() {
            return route.last();
        }
    }

    private record Future(List<String> rows, int effects, Object key) {}

    private record Remark(String property, String verb, Object about) {}

    private final Playthrough<S, F, E, X, W> route;
    private final Object key;
    private final List<Exit<S, F, E, X, W>> exits = new ArrayList<>();

    /** Each note, and how to put it into words. */
    private final Map<Object, Supplier<String>> notes = new LinkedHashMap<>();

    private boolean news;

    Sample(Player<S, F, E, X, W> player, Playthrough<S, F, E, X, W> route, Findings<S, F, E, X> findings) {
        this.route = route;
        this.key = player.key(route.position());
        List<Action<E, W>> actions = player.actions(route.position());
        for (int i = 0; i < actions.size(); i++) {
            Action<E, W> action = actions.get(i);
            Playthrough<S, F, E, X, W> next;
            try {
                next = route.then(action);
            } catch (RuntimeException e) {
                notes.putIfAbsent(
                        e.getClass(), () -> Playthrough.threw(action, e).toString());
                news |= findings.threw(() -> route.traceThrowing(action, e));
                continue;
            }
            news |= findings.played(next.last());
            Object reached = next.last().isIgnored() ? key : player.key(next.position());
            add(new Exit<>(i, next, reached, reached.equals(key)));
        }
    }

    Playthrough<S, F, E, X, W> route() {
        return route;
    }

    Situation<S, F, W> situation() {
        return route.position().situation();
    }

    Object key() {
        return key;
    }

    /** The steps that didn't throw. */
    List<Exit<S, F, E, X, W>> exits() {
        return exits;
    }

    /** Notes what a property says of the situation. */
    void note(String property, String verb) {
        notes.putIfAbsent(new Remark(property, verb, List.of()), () -> "'" + property + "' " + verb);
    }

    /** Notes what a property says of a step. Steps count as one if they agree in what it is {@code about}. */
    void note(String property, String verb, Object about, Exit<S, F, E, X, W> exit) {
        notes.putIfAbsent(
                new Remark(property, verb, about),
                () -> "'" + property + "' " + verb + " " + exit.route().lastLine());
    }

    Set<Object> notes() {
        return notes.keySet();
    }

    /** In words, the notes that the other lacks. */
    List<String> notesMissingFrom(Sample<S, F, E, X, W> other) {
        return notes.entrySet().stream()
                .filter(note -> !other.notes.containsKey(note.getKey()))
                .map(note -> note.getValue().get())
                .toList();
    }

    /** Says that something was met here that neither the search nor an earlier sample met. */
    void markAsNews() {
        news = true;
    }

    boolean isNews() {
        return news;
    }

    private void add(Exit<S, F, E, X, W> exit) {
        exits.add(exit);
        Step<S, F, E, X, W> step = exit.step();
        // A refusal that leaves the key alone shows a search nothing, so one situation may offer more of them.
        if (!exit.keepsKey() || !step.hops().isEmpty() || !step.effects().isEmpty()) {
            notes.putIfAbsent(
                    new Future(step.rows(), step.effects().size(), exit.key()),
                    () -> exit.route().lastLine() + ", reaching " + step.after());
        }
    }
}
