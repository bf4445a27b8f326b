package dev.sluice.port;

import java.util.List;

/** A kind of work that an agent is asked for. More may be added. */
public enum Stage {
    DEVELOP,
    REVIEW;

    /** The verdicts that an answer to this stage may have. */
    public List<Verdict> verdicts() {
        return switch (this) {
            case DEVELOP -> List.of(Verdict.DONE, Verdict.NEEDS_HUMAN);
            case REVIEW -> List.of(Verdict.PASS, Verdict.FAIL);
        };
    }

    /** Whether the stage's changes to the worktree are kept. */
    public boolean changesFiles() {
        return this == DEVELOP;
    }
}
