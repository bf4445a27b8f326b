package dev.sluice.port;

import java.util.List;
import java.util.Locale;

/** A kind of work that an agent is asked for. More may be added. */
public enum Stage {
    PREVALIDATE,
    PLAN,
    DEVELOP,
    REVIEW,
    REFUTE,
    LESSONS,
    WATCH;

    /** What the configuration, logs and agents call this stage: its name in lower case. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The verdicts that an answer to this stage may have. */
    public List<Verdict> verdicts() {
        return switch (this) {
            case PREVALIDATE -> List.of(Verdict.PROCEED, Verdict.NEEDS_HUMAN, Verdict.DEFER);
            case PLAN -> List.of(Verdict.PLANNED, Verdict.NEEDS_HUMAN);
            case DEVELOP -> List.of(Verdict.DONE, Verdict.NEEDS_HUMAN);
            case REVIEW -> List.of(Verdict.PASS, Verdict.FAIL);
            case REFUTE -> List.of(Verdict.CONFIRMED, Verdict.REFUTED);
            case LESSONS -> List.of(Verdict.DONE);
            case WATCH -> List.of(Verdict.HEALTHY, Verdict.FAILED, Verdict.STOOD_DOWN);
        };
    }

    /** Whether the stage's changes to the worktree are kept. */
    public boolean changesFiles() {
        return this == DEVELOP || this == LESSONS;
    }
}
