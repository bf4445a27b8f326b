package dev.sluice.simulators.github;

import java.util.List;

/** What an administrator can set. Each takes effect at the next request. */
public final class RepositorySettings {
    volatile boolean isPublic;
    volatile boolean approvalRequired;
    volatile boolean upToDateRequired;
    volatile boolean squashAllowed = true;
    volatile boolean mergeQueue;
    volatile boolean readOnlyToken;
    volatile List<String> requiredChecks = List.of();

    RepositorySettings() {}

    public void makePublic() {
        isPublic = true;
    }

    public void requireApproval() {
        approvalRequired = true;
    }

    public void requireUpToDate() {
        upToDateRequired = true;
    }

    public void requireChecks(String... names) {
        requiredChecks = List.of(names);
    }

    public void forbidSquash() {
        squashAllowed = false;
    }

    public void requireMergeQueue() {
        mergeQueue = true;
    }

    /** Leaves the token able to read the repository and the project, and no more. */
    public void makeTokenReadOnly() {
        readOnlyToken = true;
    }
}
