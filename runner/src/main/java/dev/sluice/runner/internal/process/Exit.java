package dev.sluice.runner.internal.process;

import java.util.Set;

/** How a supervised command ended. The status is the shell's: 128 more than the signal for one that was killed. */
public record Exit(Cause cause, int status) {
    private static final Set<Integer> HANGUP_KILL_TERM = Set.of(129, 137, 143);

    /** What ended it. The supervisor writes these names in lower case. */
    public enum Cause {
        EXITED,
        /** It said its {@link Invocation.LastWords} and didn't exit. */
        LINGERED,
        DEADLINE,
        /** It printed nothing for its {@link Invocation#stallTimeout()}. */
        STALLED,
        STOPPED,
        /** It failed after a disk had been full during its run, which is then the likely cause. */
        DISK_FULL,
        /** The program couldn't be found or run. */
        MISSING,
        /** Its sandbox couldn't start, so it never ran. */
        NO_SANDBOX,
        /** The supervisor is gone and left no result. */
        VANISHED
    }

    public boolean succeeded() {
        return cause == Cause.EXITED && status == 0;
    }

    /** Whether something other than the command or its deadline ended it, such as a shutdown or a lack of memory. */
    public boolean wasCutShort() {
        return cause == Cause.VANISHED
                || cause == Cause.STOPPED
                || cause == Cause.DISK_FULL
                || cause == Cause.NO_SANDBOX
                || (cause == Cause.EXITED && HANGUP_KILL_TERM.contains(status));
    }

    /** Completes a sentence that begins with the command's name. */
    public String describe() {
        return switch (cause) {
            case EXITED -> (wasCutShort() ? "was killed, with status " : "exited with status ") + status;
            case LINGERED -> "finished but had to be ended";
            case DEADLINE -> "ran out of time";
            case STALLED -> "printed nothing for too long and was ended";
            case STOPPED -> "was stopped";
            case DISK_FULL -> "failed on a full disk, with status " + status;
            case MISSING -> "couldn't be found or run";
            case NO_SANDBOX -> "wasn't run, since its sandbox couldn't start";
            case VANISHED -> "vanished without a result";
        };
    }
}
