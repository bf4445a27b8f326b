package dev.sluice.port;

import java.util.List;
import java.util.Locale;

/** A kind of work that an agent is asked for. The runner goes by a stage's traits, never its name. More may be added. */
public enum Stage {
    PREVALIDATE(Access.READ, Verdict.PROCEED, Verdict.NEEDS_HUMAN, Verdict.DEFER),
    PLAN(Access.READ, Verdict.PLANNED, Verdict.NEEDS_HUMAN),
    DEVELOP(Access.EDIT, Verdict.DONE, Verdict.NEEDS_HUMAN),
    REVIEW(Access.TEST, Verdict.PASS, Verdict.FAIL),
    REFUTE(Access.TEST, Verdict.CONFIRMED, Verdict.REFUTED),
    LESSONS(Access.EDIT_LESSONS, Verdict.DONE),
    WATCH(Access.VERIFY, Verdict.HEALTHY, Verdict.FAILED, Verdict.STOOD_DOWN);

    /** What a stage's agent may touch. More may be added. */
    public enum Access {
        /** Reads the worktree. */
        READ,
        /** Reads the worktree and, in the sandbox, runs its code. No edit is kept. */
        TEST,
        /** Edits the project's lesson paths, and runs nothing. */
        EDIT_LESSONS,
        /** Edits any file, and runs any command. */
        EDIT,
        /** Runs only the verify command, in a checkout of the base. */
        VERIFY
    }

    private final Access access;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Verdict> verdicts;

    Stage(Access access, Verdict... verdicts) {
        this.access = access;
        this.verdicts = List.of(verdicts);
    }

    /** What the configuration, logs and agents call this stage: its name in lower case. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Access access() {
        return access;
    }

    /** The verdicts that an answer to this stage may have. */
    public List<Verdict> verdicts() {
        return verdicts;
    }

    /** Whether the stage's changes to the worktree are kept. */
    public boolean changesFiles() {
        return access == Access.EDIT || access == Access.EDIT_LESSONS;
    }

    /** Whether the stage is a quick look at a ticket, which decides if a run begins. */
    public boolean screensTicket() {
        return this == PREVALIDATE;
    }

    /** Whether the stage gives a verdict on the branch's change, so that it must be kept apart from the change's author. */
    public boolean judgesChange() {
        return access == Access.TEST;
    }

    /** Whether the stage's answer lists findings. */
    public boolean reportsFindings() {
        return this == REVIEW;
    }

    /** Whether the stage checks a merged commit in production. It needs no worktree, and runs even on a spent budget. */
    public boolean verifiesDeploy() {
        return access == Access.VERIFY;
    }

    /** Whether the stage's job counts against the limits on how many run at once. */
    public boolean takesSlot() {
        return !verifiesDeploy();
    }
}
