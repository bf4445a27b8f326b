package dev.sluice.fsm;

import java.util.Objects;
import java.util.function.BiFunction;

/**
 * A named recipe for one effect. The name lets a diagram list a row's effects without running it.
 *
 * @param <F> the facts it reads, as they are after the row's updates
 * @param <E> the event it reads
 * @param <X> the effect it makes
 */
public final class Emit<F, E, X> {
    private final String name;
    private final BiFunction<? super F, ? super E, ? extends X> recipe;

    private Emit(String name, BiFunction<? super F, ? super E, ? extends X> recipe) {
        this.name = Objects.requireNonNull(name);
        this.recipe = Objects.requireNonNull(recipe);
    }

    /** An effect made from the updated facts and the event. The recipe must be pure. */
    public static <F, E, X> Emit<F, E, X> of(String name, BiFunction<? super F, ? super E, ? extends X> recipe) {
        return new Emit<>(name, recipe);
    }

    public String name() {
        return name;
    }

    X make(F facts, E event) {
        return recipe.apply(facts, event);
    }

    @Override
    public String toString() {
        return name;
    }
}
