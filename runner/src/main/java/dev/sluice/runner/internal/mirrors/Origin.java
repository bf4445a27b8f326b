package dev.sluice.runner.internal.mirrors;

/**
 * A file or variable that holds settings.
 *
 * @param passedBy the key of Sluice's configuration that would give it to jobs whole
 * @param seen whether jobs get it whole already, so that nothing in it is worth a warning
 */
record Origin(String name, String passedBy, boolean seen) {
    static final Origin SYSTEM = new Origin("the system's settings", "sandbox.read", true);
}
