package dev.sluice.lifecycle;

import dev.sluice.fsm.Guard;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Size;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.kit.EditPart;
import dev.sluice.workflow.kit.PushPart;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The merge gates. None of them reads a finding. */
enum Gate {
    CARD("card still in AI reviewing"),
    OPEN("PR open and not a draft"),
    HEAD("head is the labelled commit"),
    TEXT("review is of the current text"),
    LABEL("merge-ready label still on"),
    CHECKS("checks passed"),
    REQUIRED_CHECKS("required checks present"),
    NO_CHANGES_REQUESTED("no changes requested"),
    MERGEABLE("mergeable"),
    APPROVAL("required approvals given"),
    PROTECTED_PATHS("no protected path touched"),
    SIZE("size within the cap");

    static final List<Gate> ALL = List.of(values());

    /** What a commit must pass before it is reviewed. */
    static final List<Gate> CI = List.of(CHECKS, REQUIRED_CHECKS);

    private enum Standing {
        PASSES,
        /** It may open by itself, and is waited for up to the time limit. */
        PENDING,
        /** It is waited for with no limit. */
        PATIENT,
        SHUT
    }

    private record Reading(Standing standing, String detail) {
        static final Reading PASSES = new Reading(Standing.PASSES, "");

        static Reading unless(boolean wrong, Standing standing, String detail) {
            return wrong ? new Reading(standing, detail) : PASSES;
        }

        /** Passes if there are no names. */
        static Reading naming(List<String> names, Standing standing, String what) {
            return names.isEmpty() ? PASSES : new Reading(standing, what + ": " + String.join(", ", names));
        }

        Reading then(Reading next) {
            return standing == Standing.PASSES ? next : this;
        }
    }

    private final String label;

    Gate(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    Guard<LifecycleFacts, Object> open(Policy policy) {
        return Guard.onFacts(label, facts -> is(Standing.PASSES, facts, policy));
    }

    Guard<LifecycleFacts, Object> shut(Policy policy) {
        return Guard.onFacts("shut: " + label, facts -> is(Standing.SHUT, facts, policy));
    }

    BiFunction<LifecycleFacts, Object, Setback> hold(Policy policy) {
        return (facts, event) -> Setbacks.held(label, read(facts, policy).detail());
    }

    static Guard<LifecycleFacts, Object> allOpen(Policy policy) {
        return Guard.onFacts(
                "all gates open", facts -> ALL.stream().allMatch(gate -> gate.is(Standing.PASSES, facts, policy)));
    }

    static Guard<LifecycleFacts, Object> anyPending(Policy policy) {
        return Guard.onFacts(
                "a gate is pending",
                facts -> facts.blame() != Triage.Blame.BASE
                        && ALL.stream().anyMatch(gate -> gate.is(Standing.PENDING, facts, policy)));
    }

    /** The merge queue judges the other gates itself, and what a forge shows of them meanwhile varies. */
    static Guard<LifecycleFacts, Object> openInQueue(Policy policy) {
        return Guard.onFacts(
                "the queued commit may still merge",
                facts -> facts.failingChecks().isEmpty()
                        && Stream.of(OPEN, HEAD, LABEL).allMatch(gate -> gate.is(Standing.PASSES, facts, policy)));
    }

    /** Whether protection blocks it for want of an approval, rather than for a reason that the forge names. */
    static boolean lacksApproval(PullRequest pr) {
        return pr.mergeability() == PullRequest.Mergeability.BLOCKED
                && pr.obstacle().isEmpty();
    }

    /** Names the first of these gates that is pending. */
    static Setback timedOut(List<Gate> gates, LifecycleFacts facts, Policy policy) {
        Gate gate = gates.stream()
                .filter(candidate -> candidate.is(Standing.PENDING, facts, policy))
                .findFirst()
                .orElse(CHECKS);
        return Setbacks.held(
                gate.label, "at the time limit, " + gate.read(facts, policy).detail());
    }

    private boolean is(Standing standing, LifecycleFacts facts, Policy policy) {
        return read(facts, policy).standing() == standing;
    }

    private Reading read(LifecycleFacts facts, Policy policy) {
        PullRequest pr = facts.pr();
        Column column = facts.card().column();
        return switch (this) {
            case CARD -> Reading.unless(column != Column.AI_REVIEWING, Standing.SHUT, "it is in " + column.label());
            case OPEN ->
                Reading.unless(
                                pr.state() != PullRequest.State.OPEN,
                                Standing.SHUT,
                                "it was closed without a merge, was given another base, or holds commits that the base no longer has")
                        .then(Reading.unless(pr.draft(), Standing.SHUT, "it is a draft"));
            case HEAD -> head(facts);
            case TEXT -> Reading.unless(facts.edited(), Standing.PENDING, EditPart.OLDER_TEXT);
            case LABEL ->
                Reading.unless(
                        facts.labelSeen() && !pr.labels().contains(LifecycleEffects.mergeReady(policy)),
                        Standing.SHUT,
                        "someone removed it");
            case CHECKS ->
                showsHead(facts)
                        .then(Reading.naming(
                                facts.failingChecks(),
                                Standing.PENDING,
                                "the base's checks hadn't told whose failure this is"))
                        .then(Reading.naming(pr.checkNames(Check.State.PENDING), Standing.PENDING, "pending"));
            case REQUIRED_CHECKS ->
                showsHead(facts)
                        .then(required(pr, policy))
                        .then(
                                Reading.naming(
                                        TrainRules.absentChecks(facts),
                                        Standing.PENDING,
                                        "checks that an earlier commit had are missing (a retry goes on without them, and checks.required names those that matter)"));
            case NO_CHANGES_REQUESTED ->
                Reading.naming(
                        pr.changeRequests().stream().map(ChangeRequest::author).toList(),
                        Standing.PENDING,
                        "a request for changes still stands from");
            case MERGEABLE -> mergeable(pr);
            case APPROVAL -> Reading.unless(lacksApproval(pr), Standing.PATIENT, "an approval is missing");
            case PROTECTED_PATHS ->
                Reading.naming(facts.size().map(Size::protectedPaths).orElse(List.of()), Standing.SHUT, "it changes");
            case SIZE -> size(facts.size().map(Size::lines).orElse(0), policy);
        };
    }

    private static Reading head(LifecycleFacts facts) {
        String head = facts.pr().head();
        if (PushPart.isApproved(facts, head)) {
            return Reading.PASSES;
        }
        return facts.formerHeads().contains(head)
                ? showsHead(facts).then(new Reading(Standing.SHUT, "commit " + head + " has no review"))
                : new Reading(Standing.SHUT, "commit " + head + " was pushed after the review");
    }

    /** A pull request that is behind is brought up to date at its turn. */
    private static Reading mergeable(PullRequest pr) {
        return switch (pr.mergeability()) {
            case MERGEABLE, BEHIND -> Reading.PASSES;
            case BLOCKED ->
                pr.obstacle()
                        .map(obstacle -> new Reading(Standing.PENDING, obstacle))
                        .orElse(Reading.PASSES);
            case UNKNOWN, CONFLICTING ->
                new Reading(
                        Standing.PENDING,
                        "the forge calls it " + pr.mergeability().name().toLowerCase(Locale.ROOT));
        };
    }

    /** An earlier commit's checks say nothing of this one. */
    private static Reading showsHead(LifecycleFacts facts) {
        String shown = facts.pr().head();
        return Reading.unless(!PushPart.isHead(facts, shown), Standing.PENDING, "the forge shows commit " + shown);
    }

    private static Reading required(PullRequest pr, Policy policy) {
        List<String> passed = pr.checkNames(Check.State.PASSED);
        if (policy.requiredChecks().isEmpty()) {
            return Reading.unless(
                    passed.isEmpty(),
                    Standing.PENDING,
                    "no check has passed. For a repository with no CI, set checks.required to []");
        }
        List<String> lacking = policy.requiredChecks().get().stream()
                .filter(name -> !passed.contains(name))
                .toList();
        // CI skips the jobs that come after a failure, and running that again brings them back.
        List<String> skipped = pr.checkNames(Check.State.FAILED).isEmpty()
                        && pr.checkNames(Check.State.PENDING).isEmpty()
                ? pr.checkNames(Check.State.SKIPPED)
                : List.of();
        return Reading.naming(lacking.stream().filter(skipped::contains).toList(), Standing.SHUT, "skipped")
                .then(Reading.naming(lacking, Standing.PENDING, "missing"));
    }

    private static Reading size(int lines, Policy policy) {
        int cap = policy.maxChangedLines().orElse(Integer.MAX_VALUE);
        return Reading.unless(lines > cap, Standing.SHUT, "it changes " + lines + " lines, and the cap is " + cap);
    }
}
