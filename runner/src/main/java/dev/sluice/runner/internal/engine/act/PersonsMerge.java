package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.engine.report.MergeObjections;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.Proposals;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A merge that a person asks of a forge other than the local one. It needs no engine, which learns of it from the forge.
 * Force passes over Sluice's objections, and never over the forge's.
 */
public record PersonsMerge(ProjectServices project, Database database, TicketRow ticket, Instant now) {
    private static final Duration CI_TO_BEGIN = Duration.ofMinutes(1);

    /** Going by the pull request as it was last read. The forge's own word on it is left to the merge, which reads it afresh. */
    public Optional<String> knownObjection(PullRequest pr) {
        return objection(pr, false);
    }

    /** Returns the pull request as the forge shows it afterwards, which in a merge queue is still open. */
    public PullRequest merge(long number, MergeOptions options) {
        try {
            PullRequest pr = read(number);
            if (pr.state() == PullRequest.State.MERGED) {
                return pr;
            }
            Optional<String> obstacle = options.head()
                    .filter(seen -> !seen.equals(pr.head()))
                    .map(seen -> "its branch has moved on to " + Prose.commit(pr.head()))
                    .or(() -> obstacle(pr))
                    .or(() -> otherBase(pr))
                    .or(() -> stranding(pr));
            if (obstacle.isPresent()) {
                throw new SluiceException(refusal(number, obstacle.get()));
            }
            Optional<String> objection =
                    options.force() ? Optional.empty() : objection(pr, true).or(() -> olderBase(pr));
            if (objection.isPresent()) {
                throw new MergeRefusedException(refusal(number, objection.get()));
            }
            return send(pr);
        } catch (ServiceException e) {
            throw new SluiceException(
                    "the merge of pull request " + number + " wasn't confirmed: " + e.getMessage(), e);
        }
    }

    private PullRequest send(PullRequest pr) {
        if (pr.mergeQueue().isPresent()) {
            project.forge().enqueue(pr.number(), pr.head());
            return read(pr.number());
        }
        TicketFacts<?> facts = position().facts();
        Wording wording = Wording.of(
                project.project(), project.records(), facts, ticket.card().key(), Proposals.title(facts));
        project.forge()
                .merge(
                        pr.number(),
                        pr.head(),
                        wording.title(),
                        wording.squashMessage(Proposals.body(facts, facts.summary())));
        PullRequest after = read(pr.number());
        if (after.state() != PullRequest.State.MERGED) {
            throw ServiceException.rejected("the forge took the request, but doesn't show it as merged yet");
        }
        return after;
    }

    private PullRequest read(long number) {
        return project.forge().read(Set.of(number)).stream()
                .filter(pr -> pr.number() == number)
                .findFirst()
                .orElseThrow(() -> ServiceException.rejected("the forge doesn't show it"));
    }

    /** An administrator's token might get past these, so they aren't left to the forge. */
    private static Optional<String> obstacle(PullRequest pr) {
        if (pr.state() == PullRequest.State.CLOSED || pr.draft()) {
            return Optional.of(pr.draft() ? "it is a draft" : "it is closed");
        }
        return switch (pr.mergeability()) {
            case MERGEABLE -> Optional.empty();
            case UNKNOWN -> Optional.of("the forge is still working out whether it can be merged");
            case CONFLICTING -> Optional.of("it conflicts with the base");
            case BEHIND -> Optional.of("the forge wants its branch brought up to date first");
            case BLOCKED -> pr.obstacle().or(() -> Optional.of("the forge wants an approval first"));
        };
    }

    private Optional<String> otherBase(PullRequest pr) {
        return pr.base()
                .filter(base -> !base.equals(project.branches().base()))
                .map(base -> "it joins " + base + ", which isn't the project's base");
    }

    /** The forge would bring back what a forced push took out of the base, which may be a secret. */
    private Optional<String> stranding(PullRequest pr) {
        return Optional.ofNullable(
                project.branches().stranded(Map.of(pr.branch(), pr.head())).get(pr.branch()));
    }

    private Optional<String> objection(PullRequest pr, boolean readsCard) {
        Position<?, ?> position = position();
        return new MergeObjections(database, project.project().name(), project.workflow(), project.board())
                .of(pr, readsCard)
                .or(() -> checks("these checks fail: ", pr.checkNames(Check.State.FAILED)))
                .or(() -> checks("these checks haven't ended: ", pr.checkNames(Check.State.PENDING)))
                .or(() -> missingChecks(pr, position))
                .or(() -> earlyForChecks(pr))
                .or(() -> pr.changeRequests().stream().findAny().map(request -> "a reviewer asks for changes"))
                .or(() -> position.waitsForPerson()
                        ? Optional.empty()
                        : Optional.of("Sluice isn't done with it"
                                + position.waitingFor(now)
                                        .map(wait -> ", and waits for " + wait)
                                        .orElse("")));
    }

    /** A head whose CI has yet to register looks like one that has no CI. */
    private Optional<String> earlyForChecks(PullRequest pr) {
        return pr.checks().isEmpty() && now.isBefore(ticket.since().plus(CI_TO_BEGIN))
                ? Optional.of("it is under a minute old, and no check has reported yet")
                : Optional.empty();
    }

    /** A check that was skipped or never came is neither red nor pending. */
    private Optional<String> missingChecks(PullRequest pr, Position<?, ?> position) {
        List<String> passed = pr.checkNames(Check.State.PASSED);
        Optional<List<String>> required = project.project().policy().requiredChecks();
        if (required.isEmpty()) {
            return Optional.of("no check has passed").filter(any -> passed.isEmpty() && position.mergesItself());
        }
        return checks(
                "these required checks haven't passed: ",
                required.get().stream().filter(name -> !passed.contains(name)).toList());
    }

    private static Optional<String> checks(String lead, List<String> names) {
        return names.isEmpty() ? Optional.empty() : Optional.of(lead + String.join(", ", names));
    }

    /** A merge queue checks the merged result itself. */
    private Optional<String> olderBase(PullRequest pr) {
        if (!project.project().policy().upToDate()
                || pr.checks().isEmpty()
                || pr.mergeQueue().isPresent()) {
            return Optional.empty();
        }
        String tip = project.branches().fetchBase();
        return project.branches().forkPoint(pr.branch(), pr.head(), tip).equals(tip)
                ? Optional.empty()
                : Optional.of("the base has moved, so its checks say nothing of the merged result");
    }

    private Position<?, ?> position() {
        return Position.stored(project.workflow(), ticket);
    }

    private static String refusal(long number, String reason) {
        return "can't merge pull request " + number + ": " + reason;
    }
}
