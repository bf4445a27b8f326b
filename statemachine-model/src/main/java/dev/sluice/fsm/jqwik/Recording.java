package dev.sluice.fsm.jqwik;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.internal.Outcomes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A walk's steps. An exception is kept for the property to meet, since jqwik shrinks none thrown while it generates. */
final class Recording<S, F, E, X> {
    private final boolean keepRefused;
    private final List<Walk.Move<S, F, E, X>> moves = new ArrayList<>();
    private @Nullable E offered;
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

    void offering(E event) {
        offered = event;
    }

    void decided(Decision<S, F, X> decision) {
        if (keepRefused || decision instanceof Decision.Taken) {
            moves.add(new Walk.Move<>(Objects.requireNonNull(offered), decision));
        }
        offered = null;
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
            lines.add((i + 1) + ". " + moves.get(i).event() + " => " + Outcomes.describe(decision) + effects);
        }
        if (thrown != null) {
            lines.add((length + 1) + ". " + (offered == null ? "" : offered + " => ") + "threw " + thrown);
        }
        return lines.toString();
    }

    @Override
    public String toString() {
        return describe(moves.size());
    }
}
