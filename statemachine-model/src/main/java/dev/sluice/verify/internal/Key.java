package dev.sluice.verify.internal;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Triage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A situation, reduced to what decides anything, as a short string. */
final class Key {
    final World world;

    private final StringBuilder text = new StringBuilder(96);
    private final List<String> commits = new ArrayList<>(6);

    Key(World world) {
        this.world = world;
    }

    Key add(int small) {
        text.append((char) small);
        return this;
    }

    Key add(boolean flag) {
        return add(flag ? 1 : 0);
    }

    @SuppressWarnings("EnumOrdinal") // Keys never leave the search.
    Key add(@Nullable Enum<?> value) {
        return add(value == null ? 0 : value.ordinal() + 1);
    }

    /** Of a commit, only which others it equals matters, and whether it passed review. */
    Key commit(@Nullable String commit) {
        if (commit == null) {
            return add(0);
        }
        int index = commits.indexOf(commit);
        if (index < 0) {
            index = commits.size();
            commits.add(commit);
        }
        return add(index + 1);
    }

    Key commit(Optional<String> commit) {
        return commit(commit.orElse(null));
    }

    /** Which of the commits added so far are among these. */
    Key among(Collection<String> some) {
        int found = 0;
        for (String commit : some) {
            int index = commits.indexOf(commit);
            found |= index < 0 ? 0 : 1 << index;
        }
        return add(found);
    }

    boolean knows(String commit) {
        return commits.contains(commit);
    }

    Key timer(Optional<Instant> due) {
        return add(Timers.until(world.now, due.orElse(null)));
    }

    /** Unlike a timer, a deadline that has passed differs from none. */
    Key deadline(Optional<Instant> due) {
        return add(due.isPresent()).timer(due);
    }

    /** A window still matters once closed, if the card changed inside it and the machine hasn't seen that. */
    Key window(@Nullable Instant until, boolean unseenChange) {
        return add(Timers.until(world.now, until))
                .add(unseenChange && until != null && world.changedAt.isBefore(until));
    }

    Key pullRequest(@Nullable PullRequest pr, Collection<String> answeredReviews) {
        if (pr == null) {
            return add(0);
        }
        add(pr.state()).commit(pr.head());
        if (pr.state() == PullRequest.State.MERGED) {
            return this;
        }
        add(pr.draft())
                .add(pr.mergeability())
                .add(pr.obstacle().isPresent())
                .add(pr.mergeQueue().isPresent())
                .add(QueueChanges.isQueued(pr))
                .add(pr.checks().size())
                .add(pr.labels().size())
                .add(pr.checks().isEmpty() ? null : pr.checks().get(0).state());
        return add(
                pr.changeRequests().isEmpty()
                        ? 0
                        : answeredReviews.contains(pr.changeRequests().get(0).id()) ? 1 : 2);
    }

    Key card(CardSync card) {
        add(card.column())
                .add(card.gone().isPresent())
                .add(card.blind())
                .add(card.stuck())
                .add(card.move().isPresent());
        card.move().ifPresent(this::move);
        timer(Timers.echoEnds(card));
        add(card.lag().isPresent());
        card.lag().ifPresent(this::lag);
        card.lateWrites().forEach((column, until) -> add(column).window(until, world.column == column));
        add(0);
        card.repeatedWrites().forEach(this::add);
        return add(0);
    }

    private void lag(CardSync.Lag lag) {
        columns(lag.left()).columns(lag.untilSeen());
        Timers.ends(lag).forEach(end -> timer(Optional.of(end)));
    }

    /** Of what bars a commit, only who can let it through matters. */
    Key barred(@Nullable BarredCommit barred) {
        return add(barred == null ? 0 : !barred.protectedPaths().isEmpty() ? 1 : barred.approvable() ? 2 : 3);
    }

    /** No triage and a bar that is yet to be reported both have an empty commit, which doesn't relate them. */
    Key triage(Triage triage) {
        return !triage.commit().isEmpty() && knows(triage.commit())
                ? commit(triage.commit())
                        .add(triage.caughtUp())
                        .add(triage.rerun().size())
                        .add(triage.blame())
                : add(0);
    }

    Key move(MoveCard move) {
        return add(move.to()).columns(move.from());
    }

    private Key columns(List<Column> columns) {
        add(columns.size());
        columns.forEach(this::add);
        return this;
    }

    /** How many of these resumes fall within the last hour. */
    Key resumes(List<Instant> resumes) {
        Instant hourAgo = world.now.minus(Duration.ofHours(1));
        return add((int) resumes.stream().filter(hourAgo::isBefore).count())
                .add(resumes.stream().anyMatch(world.now::isBefore));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
