package dev.sluice.port;

/**
 * A model that an agent's call used. The call's own tokens and cost are what counts: they are shared among its models in
 * proportion to these figures.
 */
public record ModelUse(String model, long tokens, double costUsd) {
    /** For a call that used this model alone. */
    public static ModelUse of(String model) {
        return new ModelUse(model, 0, 0);
    }
}
