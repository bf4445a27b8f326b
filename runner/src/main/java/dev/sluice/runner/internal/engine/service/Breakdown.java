package dev.sluice.runner.internal.engine.service;

/** What can befall an engine as a whole, and leaves it unable to queue an alert. */
public enum Breakdown {
    CANNOT_STORE("Nothing more starts until Sluice can store its state again: "),
    STOPPED("Sluice has stopped: ");

    private final String headline;

    Breakdown(String headline) {
        this.headline = headline;
    }

    public String describe(Throwable failure) {
        return headline + ServiceCaller.describe(failure);
    }
}
