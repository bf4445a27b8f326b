package dev.sluice.fsm.check;

import dev.sluice.fsm.internal.Outcomes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that were really played from the start to one position. */
final class Playthrough<S extends Enum<S>, F, E, X, W> {
    private final Player<S, F, E, X, W> player;
    private final @Nullable Playthrough<S, F, E, X, W> previous;
    private final Step<S, F, E, X, W> last;

    Playthrough(Player<S, F, E, X, W> player, Step<S, F, E, X, W> start) {
        this(player, null, start);
    }

    private Playthrough(
            Player<S, F, E, X, W> player, @Nullable Playthrough<S, F, E, X, W> previous, Step<S, F, E, X, W> last) {
        this.player = player;
        this.previous = previous;
        this.last = last;
    }

    Playthrough<S, F, E, X, W> then(Action<E, W> action) {
        return new Playthrough<>(player, this, player.play(last, action));
    }

    /** Plays the action at this index among those that can happen next. */
    Playthrough<S, F, E, X, W> then(int action) {
        return then(player.actions(last).get(action));
    }

    Step<S, F, E, X, W> last() {
        return last;
    }

    SearchPoint<S, F, E, W> position() {
        return last.position();
    }

    Trace trace() {
        return traceAround(List.of());
    }

    Trace traceAround(List<Trace.Line> loop) {
        return new Trace(player.machine().name(), lines(), loop);
    }

    Trace traceThrowing(Action<E, W> action, RuntimeException thrown) {
        List<Trace.Line> lines = lines();
        lines.add(threw(action, thrown));
        return new Trace(player.machine().name(), lines, List.of());
    }

    static Trace.Line threw(Action<?, ?> action, RuntimeException thrown) {
        return new Trace.Line(action.actor(), action.label(), true, "threw " + thrown, List.of(), List.of());
    }

    Trace.Line lastLine() {
        return new Trace.Line(
                last.action().actor(),
                last.action().label(),
                last.decision().isPresent(),
                last.decision().map(Outcomes::describe).orElse(""),
                last.rows(),
                last.effects().stream().map(player::describe).toList());
    }

    private List<Trace.Line> lines() {
        List<Trace.Line> lines = new ArrayList<>();
        for (Playthrough<S, F, E, X, W> at = this; at != null; at = at.previous) {
            if (at.previous != null || at.last.decision().isPresent()) {
                lines.add(at.lastLine());
            }
        }
        Collections.reverse(lines);
        return lines;
    }
}
