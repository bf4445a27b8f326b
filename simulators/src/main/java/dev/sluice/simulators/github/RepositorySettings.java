package dev.sluice.simulators.github;

import java.util.List;
import java.util.Optional;

/** What an administrator can set. Each takes effect at the next request. Rules cover every branch, as a ruleset. */
public final class RepositorySettings {
    volatile String name = GitHubSimulator.REPOSITORY;
    volatile boolean isPublic;
    volatile boolean squashAllowed = true;

    volatile boolean classicProtection;
    volatile Optional<String> protectedBranch = Optional.empty();
    volatile boolean approvalRequired;
    volatile boolean staleApprovalsDismissed;
    volatile boolean resolutionRequired;
    volatile boolean signaturesRequired;
    volatile boolean linearHistoryRequired;
    volatile boolean upToDateRequired;
    volatile boolean mergeQueue;
    volatile boolean queueShowsBlocked;
    volatile List<String> requiredChecks = List.of();
    volatile List<String> requiredDeployments = List.of();
    volatile List<String> unmetRules = List.of();
    volatile List<String> mergeMethods = List.of("MERGE", "SQUASH", "REBASE");

    volatile List<String> otherPrivate = List.of();
    volatile List<String> otherInternal = List.of();
    volatile boolean readOnlyToken;
    volatile boolean checkRunsHidden;
    volatile boolean collaboratorsHidden;
    volatile boolean workflowRunsHidden;
    volatile boolean rerunsForbidden;
    volatile boolean rerequestsAllowed;

    RepositorySettings() {}

    public void makePublic() {
        isPublic = true;
    }

    /** Gives the token's account access to another private repository. */
    public void grantAccessTo(String ownerAndName) {
        otherPrivate = Hub.plus(otherPrivate, ownerAndName);
    }

    /** Adds an internal repository, which the token sees without being given access. */
    public void addInternal(String ownerAndName) {
        otherInternal = Hub.plus(otherInternal, ownerAndName);
    }

    /** Renames or transfers the repository. GraphQL still knows the old name, and REST redirects from it. */
    public void rename(String ownerAndName) {
        name = ownerAndName;
    }

    public void forbidSquash() {
        squashAllowed = false;
    }

    /** Shows the rules as classic branch protection, of which a token that isn't an administrator's sees only some. */
    public void useClassicProtection() {
        classicProtection = true;
    }

    /** Has the rules cover this branch alone. */
    public void protectOnly(String branch) {
        protectedBranch = Optional.of(branch);
    }

    public void requireApproval() {
        approvalRequired = true;
    }

    /** Has each push dismiss the pull request's approvals. */
    public void dismissStaleApprovals() {
        staleApprovalsDismissed = true;
    }

    public void requireResolvedThreads() {
        resolutionRequired = true;
    }

    /** No commit here is signed, so this blocks every pull request. */
    public void requireSignatures() {
        signaturesRequired = true;
    }

    public void requireLinearHistory() {
        linearHistoryRequired = true;
    }

    public void requireUpToDate() {
        upToDateRequired = true;
    }

    public void requireChecks(String... names) {
        requiredChecks = List.of(names);
    }

    /** Nothing here is deployed, so this blocks every pull request. */
    public void requireDeployments(String... environments) {
        requiredDeployments = List.of(environments);
    }

    /** Blocks every pull request by rules of these types, such as CODE_SCANNING. With none, it lifts them. */
    public void blockByRules(String... types) {
        unmetRules = List.of(types);
    }

    /** Limits the methods by a rule, to some of MERGE, SQUASH and REBASE. */
    public void allowMergeMethods(String... methods) {
        mergeMethods = List.of(methods);
    }

    public void requireMergeQueue() {
        mergeQueue = true;
    }

    /** Has a pull request that could join the queue show BLOCKED, as some users report, instead of CLEAN. */
    public void showQueueAsBlocking() {
        queueShowsBlocked = true;
    }

    /** Leaves the token able to read the repository and the project, and no more. */
    public void makeTokenReadOnly() {
        readOnlyToken = true;
    }

    /** Makes the token a fine-grained one, which can't read a private repository's checks or attachments. */
    public void tokenFineGrained(boolean fineGrained) {
        checkRunsHidden = fineGrained;
    }

    /** Takes away the token's permission to read Actions, and so to tell which workflow a suite belongs to. */
    public void hideWorkflowRuns() {
        workflowRunsHidden = true;
    }

    /** Takes away the token's permission to list collaborators. It can still ask about one account at a time. */
    public void hideCollaborators() {
        collaboratorsHidden = true;
    }

    /** Takes away the token's permission to run Actions jobs again. */
    public void forbidReruns() {
        rerunsForbidden = true;
    }

    /** Lets the token ask other apps for their checks again, which GitHub allows to few. */
    public void allowRerequests() {
        rerequestsAllowed = true;
    }

    boolean protects(String branch) {
        return protectedBranch.map(branch::equals).orElse(true);
    }

    boolean hasQueue(String branch) {
        return mergeQueue && protects(branch);
    }

    boolean hidesCheckRuns() {
        return checkRunsHidden && !isPublic;
    }
}
