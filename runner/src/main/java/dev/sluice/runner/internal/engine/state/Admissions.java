package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.rules.BranchPrefix;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Gives each card a ticket and a branch of its own, though ids, keys and the names made from them may coincide. */
public final class Admissions {
    private final EngineState state;

    /** The branches in use, in lower case since some file systems ignore case. A repository's projects share a set. */
    private final Map<ProjectState, Set<String>> branches = new HashMap<>();

    public Admissions(EngineState state) {
        this.state = state;
        Map<String, Set<String>> byRepository = new HashMap<>();
        for (ProjectState project : state.projects()) {
            branches.put(
                    project,
                    byRepository.computeIfAbsent(Repository.identify(project.config.repo()), any -> new HashSet<>()));
            project.tickets().forEach(ticket -> take(project, ticket.branch()));
        }
    }

    public static Optional<String> whyGone(Card card) {
        if (card.archived()) {
            return Optional.of("was archived");
        }
        if (card.progress() == Progress.CANCELED) {
            return Optional.of("was canceled");
        }
        return card.inScope() ? Optional.empty() : Optional.of("left the scope");
    }

    /** A second branch name, made from the card alone so that a ticket lost from the database finds it again. */
    public static String otherBranch(Card card) {
        byte[] seed = (card.id() + " " + card.createdAt() + " " + card.branch()).getBytes(StandardCharsets.UTF_8);
        return card.branch() + "-" + UUID.nameUUIDFromBytes(seed).toString().substring(0, 6);
    }

    public Ticket admit(ProjectState project, Card card) {
        Ticket former = project.ticketOf(card.id());
        if (former != null) {
            former.show(former.card().toBuilder()
                    .id(card.id() + " (ticket " + former.id + ")")
                    .build());
            project.index(former);
            state.save(former);
        }
        Card own = card.toBuilder()
                .branch(BranchPrefix.of(project.config.branchPrefix()).branchFor(card))
                .build();
        while (!take(project, own.branch())) {
            own = own.toBuilder().branch(otherBranch(own)).build();
        }
        return state.admit(project, own);
    }

    private boolean take(ProjectState project, String branch) {
        return Objects.requireNonNull(branches.get(project)).add(branch.toLowerCase(Locale.ROOT));
    }

    /** Whether a new card has taken the id of a known one, which must then have been deleted. */
    public static boolean areDifferent(Card known, Card read) {
        return !known.createdAt().equals(Instant.EPOCH)
                && read.createdAt().isAfter(Instant.EPOCH)
                && !known.createdAt().equals(read.createdAt())
                && !known.title().equals(read.title());
    }
}
