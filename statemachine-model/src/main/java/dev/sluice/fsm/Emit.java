package dev.sluice.fsm;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A named recipe for one effect. The name lets a diagram list a row's effects without running it.
 *
 * @param <F> the facts it reads, as they are after the row's updates
 * @param <E> the event it reads
 * @param <X> the effect it makes
 */
public final class Emit<F, E, X> {
    private final String name;
    private final BiFunction<F, ? super E, F> note;
    private final BiFunction<? super F, ? super E, ? extends X> recipe;
    final @Nullable Request<F, ?, X> request;

    private Emit(
            String name,
            BiFunction<F, ? super E, F> note,
            BiFunction<? super F, ? super E, ? extends X> recipe,
            @Nullable Request<F, ?, X> request) {
        this.request = request;
        this.name = Objects.requireNonNull(name);
        this.note = Objects.requireNonNull(note);
        this.recipe = Objects.requireNonNull(recipe);
    }

    /** An effect made from the facts and the event. The recipe must be pure. */
    public static <F, E, X> Emit<F, E, X> of(String name, BiFunction<? super F, ? super E, ? extends X> recipe) {
        return new Emit<>(name, (facts, event) -> facts, recipe, null);
    }

    /** An effect made from the facts alone, which fits any row, entry or exit. */
    public static <F, X> Emit<F, Object, X> onFacts(String name, Function<? super F, ? extends X> recipe) {
        return of(name, (facts, event) -> recipe.apply(facts));
    }

    /** Always this effect, such as an enum's constant, named as it prints. It fits any row, entry or exit. */
    public static <F, X> Emit<F, Object, X> of(X effect) {
        return of(effect.toString(), (facts, event) -> effect);
    }

    /**
     * An effect that the facts must remember, such as the last message sent. {@code note} changes the facts just before
     * the effect is made from them, so that no row can emit the one and forget the other.
     */
    public static <F, E, X> Emit<F, E, X> noted(
            String name, BiFunction<F, ? super E, F> note, BiFunction<? super F, ? super E, ? extends X> recipe) {
        return new Emit<>(name, note, recipe, null);
    }

    /** The same effect, as an asking of a request that was made with {@link Request#named}. */
    @SuppressWarnings("unchecked") // A request only reads facts and only makes effects.
    public Emit<F, E, X> asking(Request<? super F, ?, ? extends X> asked) {
        return new Emit<>(name, note, recipe, (Request<F, ?, X>) Objects.requireNonNull(asked));
    }

    public String name() {
        return name;
    }

    F note(F facts, E event) {
        return note.apply(facts, event);
    }

    X make(F facts, E event) {
        return recipe.apply(facts, event);
    }

    <G> Emit<G, E, X> over(Field<G, F> field) {
        return new Emit<>(
                name,
                field.<E>updating(note),
                (whole, event) -> make(field.get(whole), event),
                request == null ? null : request.over(field));
    }

    @Override
    public String toString() {
        return name;
    }
}
