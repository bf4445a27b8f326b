package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.workflow.internal.Prose;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What it means when a repository declines a push. */
final class DeclinedPush {
    private static final Pattern PASSING = Pattern.compile(
            "(?i)cannot lock|failed to (update|lock)|unable to (create|migrate)|unpacker error|internal (server )?error"
                    + "|fatal error in commit_refs|timed out validating rule");

    private static final Pattern UNACCEPTABLE = Pattern.compile("(?i)exceeds maximum allowed size|fsck error|HTTP 413");

    /** A branch named {@code agent} leaves no room for {@code agent/t-1}. */
    private static final String NAME_TAKEN = "exists; cannot create";

    private static final String WORKFLOWS_UNCHECKED = "Unable to determine if workflow can be created or updated";
    private static final Pattern WORKFLOW_BARRED =
            Pattern.compile("refusing to allow an? [\\w ]{1,40} to create or update (?:workflow )?`?([^`\\s)]+)");
    private static final String GRANT = "the workflow scope (a classic token) or write access under the Workflows"
            + " permission (a fine-grained token or an app)";

    private DeclinedPush() {}

    /**
     * The failure, if the repository itself declined the push.
     *
     * @param status the line in which git reports that the branch wasn't updated, or else nothing
     */
    static Optional<ServiceException> of(Connection connection, String branch, String status, GitResult push) {
        boolean unacceptable =
                !push.succeeded() && UNACCEPTABLE.matcher(push.error()).find();
        if (!status.contains("[remote rejected]") && !unacceptable) {
            return Optional.empty();
        }
        String summary = connection.address().login().redact(status.substring(status.indexOf(']') + 1));
        String said = summary + "\n" + connection.address().login().redact(push.error());
        String refused = connection.address() + " refused the push to " + branch;
        Matcher workflow = WORKFLOW_BARRED.matcher(said);
        if (workflow.find()) {
            return Optional.of(ServiceException.rejected(
                    refused + ", because the token may not write " + Prose.line(workflow.group(1), 200)
                            + ". GitHub may ask for that right even when only the base changed the file. Give the token "
                            + GRANT + ", then retry the ticket"));
        }
        if (said.contains(WORKFLOWS_UNCHECKED)) {
            return Optional.of(new ServiceException(
                    ServiceException.Kind.UNAVAILABLE,
                    refused + ", because GitHub's search for changed workflow files timed out. If that goes on, give"
                            + " the token " + GRANT));
        }
        return Optional.of(new ServiceException(
                PASSING.matcher(said).find() && !said.contains(NAME_TAKEN) && !unacceptable
                        ? ServiceException.Kind.UNAVAILABLE
                        : ServiceException.Kind.REJECTED,
                refused + " " + Prose.line(summary, 300) + " " + connection.reason(push)));
    }
}
