package dev.sluice.verify.internal;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** A family of upsets: faults, and things that people do. */
public enum Trouble {
    /** A person moves the card to any column, archives it or brings it back. */
    MOVES,
    /** A move times out, and then is lost or lands late. */
    LATE_WRITES,
    /** A read shows the card as it was before the last move, or an old merged pull request of the same branch. */
    STALE_READS,
    /** A request goes long unanswered, or is already under way when the machine withdraws it. */
    RACES,
    /** A job dies or fails for good, or an earlier job's result arrives. */
    DYING_JOBS,
    /** An agent fails a review, changes nothing, gives up or leaves work that no commit can hold. */
    VERDICTS,
    /** An agent's commit has a protected path, a large file or a known secret. */
    BARRED_COMMITS,
    /** A plan asks for two lenses, or a review makes a remark that doesn't block. */
    LANES,
    /** The quota, the login or the ticket's budget runs out. */
    LIMITS,
    /** A person pushes, or closes, reopens or merges the pull request. */
    PULL_REQUESTS,
    /** After a push, the forge goes on showing the pull request as it was. */
    LAG,
    /** CI is slow or red. */
    CHECKS,
    /** The base conflicts, or protection wants the branch up to date, an approval or something else. */
    BASE_CHANGES,
    /** Others push to the base: harmless changes, ones that break this change, and ones that break and mend the base itself. */
    MOVING_BASE,
    /** A reviewer requests changes. */
    REQUESTS,
    /** A person stops, retries, revises, replies or approves: by a command, in the chat, or in a comment that may be out of date. */
    ORDERS,
    /** The board, the forge or a host's gate refuses a request, or a job can't be run. */
    REFUSALS,
    /** A person removes the label, or makes the pull request a draft. */
    TAMPERING,
    /** A blocker is canceled or circular. */
    BLOCKERS,
    /** A teammate or a stranger edits the ticket's text. */
    EDITS,
    /** The base gets a merge queue, from which the pull request can be removed. */
    MERGE_QUEUE,
    /** Resumes come several to the hour. Only with this does the key count them, which multiplies the states. */
    HASTE,
    /** The board doesn't date its cards, and for a minute after a move a read may show the column before. */
    UNDATED_CARDS,
    /** A person deletes the card, and for a minute a read may still show it. */
    DELETIONS,
    /** The cost of an earlier job comes in when the next has been decided. */
    LATE_COSTS;

    public static final Set<Trouble> USUAL =
            Collections.unmodifiableSet(EnumSet.complementOf(EnumSet.of(HASTE, UNDATED_CARDS, DELETIONS, LATE_COSTS)));

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
