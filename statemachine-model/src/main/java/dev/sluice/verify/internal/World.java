package dev.sluice.verify.internal;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is really true around one ticket. Once made it never changes: {@link #with} edits a copy. */
public final class World implements Cloneable {
    static final String BASE = "base";
    static final String BRANCH = "agent/t-1";
    static final int UNCOUNTED = -1;

    /** An earlier pull request from the same branch, merged long ago, has this number. */
    static final long OLD_PR = 1;

    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    long mark;
    int serial;
    boolean ingested;

    /** How many more faults and people's steps may happen, if the scenario counts them. */
    int upsetsLeft;

    Column column = Column.UNMAPPED;
    Column formerColumn = Column.UNMAPPED;
    Instant changedAt = now;
    boolean gone;
    boolean deleted;

    /** A write that timed out and may yet land. */
    @Nullable
    Column lateWrite;

    /** Until when a read of an undated card may show {@link #formerColumn}. */
    @Nullable
    Instant lagsUntil;

    /** The requests that await an answer, oldest first. */
    List<Effect> boardQueue = List.of();

    List<Effect> forgeQueue = List.of();

    /** The numbers of the queued effects that are askings of a request. */
    Map<Effect, Long> askings = Map.of();

    @Nullable
    Ask question;

    /** The last question that was put on the card. */
    @Nullable
    AskOnCard report;

    @Nullable
    JobOrder job;

    /** The branch's tip in Sluice's clone. */
    String tip = BASE;

    boolean unpushed;

    /** What bars a push of the tip. It names the last commit that a finished job reported as barred, if one did. */
    @Nullable
    BarredCommit barred;

    /** How many results in a row have been barred, since a person last started the ticket. A protected path counts as two. */
    int barredResults;

    /** Whether the ticket's jobs have used up its budget, since a person last started it. */
    boolean budgetSpent;

    /** Whether the worktree has the only copy of some work. */
    boolean unkept;

    /** A job that was stopped, and whose result is yet to come. */
    @Nullable
    JobOrder stopped;

    /** A person's commit that the clone hasn't taken in. */
    @Nullable
    String foreign;

    @Nullable
    PullRequest pr;

    /** What reads show while the forge lags. */
    @Nullable
    PullRequest laggingPr;

    /** Whether the current run opened or adopted {@link #pr}. */
    boolean prInRun;

    Footing footing = Footing.FIRM;

    /** Whether the head's checks are in their first run, or failed in it. */
    boolean firstRun;

    /** Whether CI has ever passed on the head. */
    boolean checked;

    /** Whether Sluice has had the forge merge a head that wasn't green on the base as it was. */
    boolean mergedUnchecked;

    /** How often the ticket's text has been changed. */
    int edits;

    Review review = Review.NONE;
    int lensesNeeded = 1;
    boolean deployHealthy;

    /** How many reviews the project adds to each round. */
    private final int ownLenses;

    World(int upsetsLeft, int ownLenses) {
        this.ownLenses = ownLenses;
        this.upsetsLeft = upsetsLeft;
    }

    public Instant now() {
        return now;
    }

    World with(Consumer<World> change) {
        try {
            World copy = (World) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    <S extends Enum<S>, F extends TicketFacts<F>> boolean isWanted(
            Effect effect, Workflow<S, F> workflow, S state, F facts) {
        return !workflow.hasWithdrawn(state, facts, effect, askings.getOrDefault(effect, 0L));
    }

    /** Whether a person who read the card's last question was told of this commit. */
    boolean wasReported(String commit) {
        return report != null && report.text().contains("commit " + commit + " ");
    }

    boolean passed(String commit) {
        return review.covers(commit)
                && review.lenses() >= lensesNeeded + ownLenses
                && review.blocking() == 0
                && review.ofTheText();
    }

    boolean prIs(PullRequest.State state) {
        return pr != null && pr.state() == state;
    }

    PullRequest pr() {
        return Objects.requireNonNull(pr);
    }

    // The rest are for use inside with().

    void place(Column to) {
        formerColumn = column;
        column = to;
        changedAt = now;
        gone = false;
        deleted = false;
    }

    String newId() {
        return "c" + ++serial;
    }

    void commit() {
        tip = newId();
        unpushed = true;
    }

    /** A person's approval of the change stands for every review. */
    void vouch() {
        review = new Review(List.of(tip), lensesNeeded + ownLenses, 0, true);
    }

    void approve(String commit) {
        if (barred != null && barred.commit().equals(commit) && barred.approvable()) {
            barred = null;
            barredResults = 0;
        }
    }

    /** A fast-forward, unless the clone has commits of its own. */
    void fetch() {
        if (foreign != null) {
            tip = unpushed ? newId() : foreign;
            foreign = null;
        }
    }

    void editPr(UnaryOperator<PullRequest.Builder> edit) {
        PullRequest edited = edit.apply(pr().toBuilder()).build();
        checked = edited.checks().containsAll(ForgeChanges.GREEN)
                || (checked && edited.head().equals(pr().head()));
        firstRun &= !checked;
        pr = edited;
        laggingPr = null;
    }

    Brief brief() {
        return new Brief("T-1", "A ticket", edits == 0 ? "" : "edit " + edits);
    }
}
