package dev.sluice.workflow.internal;

/** The journal's sentences that the kit and the bundled workflows share. */
public final class Sentences {
    public static final String JOB_RETRIED = "{event}, so the job that failed runs again.";
    public static final String RESUMED_TOO_OFTEN =
            "The card was queued a fourth time within an hour, so the ticket waits until that hour is over.";

    private Sentences() {}
}
