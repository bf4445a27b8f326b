package dev.sluice.port;

/** The newest run of one check, or the newest commit status of one name, on a pull request's head. */
public record Check(String name, State state) {
    /** A neutral conclusion is a pass. A canceled, stale or timed-out run is a failure. */
    public enum State {
        PENDING,
        PASSED,
        SKIPPED,
        FAILED
    }
}
