package dev.sluice.fsm.jqwik;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Step;
import dev.sluice.fsm.internal.Outcomes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A walk's steps. An exception is kept for the property to meet, since jqwik shrinks none thrown while it generates. */
final class Recording<S, F, E, X> {
    private static final String START = "the start";

    private final boolean keepRefused;
    private final List<Walk.Move<S, F, E, X>> moves = new ArrayList<>();
    private final List<Object> causes = new ArrayList<>();
    private @Nullable Object offered;
    private @Nullable RuntimeException thrown;

    private Recording(boolean keepRefused) {
        this.keepRefused = keepRefused;
    }

    static <S, F, E, X> Recording<S, F, E, X> of(boolean keepRefused, Consumer<Recording<S, F, E, X>> run) {
        Recording<S, F, E, X> recording = new Recording<>(keepRefused);
        try {
            run.accept(recording);
        } catch (RuntimeException e) {
            recording.thrown = e;
        }
        return recording;
    }

    <W> Step<S, F, E, X, W> start(Supplier<Step<S, F, E, X, W>> starting) {
        offered = START;
        Step<S, F, E, X, W> start = starting.get();
        keep(start);
        return start;
    }

    /** Says what is about to be played, in case it throws. */
    void offering(Action<E, ?> action) {
        offered = cause(action);
    }

    void keep(Step<S, F, E, X, ?> step) {
        offered = null;
        step.decision()
                .filter(decision -> keepRefused || decision instanceof Decision.Taken)
                .ifPresent(decision -> {
                    moves.add(new Walk.Move<>(step.kind(), step.action().event(), step.timer(), decision));
                    causes.add(step.kind() == Step.Kind.START ? START : cause(step.action()));
                });
    }

    List<Walk.Move<S, F, E, X>> moves() {
        if (thrown != null) {
            throw thrown;
        }
        return Collections.unmodifiableList(moves);
    }

    String describe(int length) {
        StringJoiner lines = new StringJoiner("\n").setEmptyValue("no events");
        for (int i = 0; i < length; i++) {
            Decision<S, F, X> decision = moves.get(i).decision();
            String effects = decision.effects().isEmpty() ? "" : " / " + decision.effects();
            lines.add((i + 1) + ". " + causes.get(i) + " => " + Outcomes.describe(decision) + effects);
        }
        if (thrown != null) {
            lines.add((length + 1) + ". " + (offered == null ? "" : offered + " => ") + "threw " + thrown);
        }
        return lines.toString();
    }

    private Object cause(Action<E, ?> action) {
        return action.event().<Object>map(event -> event).orElse(action.label());
    }

    @Override
    public String toString() {
        return describe(moves.size());
    }
}
