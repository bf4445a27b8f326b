package dev.sluice.workflow;

import dev.sluice.port.Answer;
import dev.sluice.port.Finding;
import dev.sluice.port.internal.ValueStyle;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.immutables.value.Value;

/** What a job answered, and what it left on the ticket's branch. */
@Value.Immutable
@ValueStyle
public abstract class JobResult {
    JobResult() {}

    public static Builder builder() {
        return new Builder();
    }

    /** The {@link JobOrder#number() order's number}. */
    public abstract int number();

    /** Empty if the agent wasn't called, because the order {@link JobOrder#needsChanges() needs changes}. */
    public abstract Optional<Answer> answer();

    /** The commit at the tip of the branch. For a stage that changes no files, the one that the agent was shown. */
    public abstract String head();

    /** The commit that the job started from, which holds whatever people had pushed. */
    @Value.Default
    public String startedFrom() {
        return head();
    }

    /** The files in which the agent left conflict markers. If there are any, none of its work was committed. */
    public abstract List<String> conflicts();

    /** Whether the branch's files differ from those of the base that it forked from. */
    public abstract boolean differsFromBase();

    /** Whether this job changed any file. */
    @Value.Default
    public boolean changedFiles() {
        return false;
    }

    /** The protected paths that pushing the branch would change. */
    public abstract List<String> protectedPaths();

    /** What else bars a push of the branch. */
    public abstract List<Objection> objections();

    /** The agent's changes that no commit could hold, each a sentence that names the path. The worktree still has them. */
    public abstract List<String> unkept();

    public final Spend spend() {
        return answer().map(answer -> new Spend(answer.tokens(), answer.costUsd()))
                .orElse(Spend.NONE);
    }

    /** How the job ended, as a clause in plain words. */
    public final String outcome() {
        return answer().map(JobOutcomes::of).orElse("there was nothing to review");
    }

    /** The titles of the answer's findings or, if it has none, its text. */
    public final String gist() {
        return answer().map(answer -> answer.findings().isEmpty()
                        ? answer.text().strip()
                        : answer.findings().stream().map(Finding::title).collect(Collectors.joining("; ")))
                .orElse("");
    }

    public final String summary() {
        return outcome() + (gist().isEmpty() ? "" : ": " + gist());
    }

    /** Builds a result. */
    public static final class Builder extends ImmutableJobResult.Builder {
        Builder() {}
    }
}
