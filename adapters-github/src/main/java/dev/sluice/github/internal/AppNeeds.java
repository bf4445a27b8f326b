package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.List;
import java.util.Optional;

/** What a board or a forge needs of an app's installation. GitHub lists that, whereas its viewer fields describe only people. */
public final class AppNeeds {
    private static final String ADVICE =
            " Grant that under Permissions in the app's settings, and then accept the change on its installation.";

    private record Permission(String key, String title, boolean write) {
        boolean isMissingFrom(JsonNode installation) {
            String level = installation.at("/permissions/" + key).asText();
            return !level.matches(write ? "write|admin" : "read|write|admin");
        }

        @Override
        public String toString() {
            return title + (write ? " (read and write)" : " (read)");
        }
    }

    private static final Permission RERUNS = new Permission("actions", "Actions", true);

    private final List<Permission> required;
    private final Optional<String> projectOwner;

    private AppNeeds(List<Permission> required, Optional<String> projectOwner) {
        this.required = required;
        this.projectOwner = projectOwner;
    }

    public static AppNeeds ofForge() {
        return new AppNeeds(
                List.of(
                        new Permission("contents", "Contents", true),
                        new Permission("pull_requests", "Pull requests", true),
                        new Permission("checks", "Checks", false),
                        new Permission("statuses", "Commit statuses", false)),
                Optional.empty());
    }

    public static AppNeeds ofBoard(String projectOwner) {
        return new AppNeeds(
                List.of(
                        new Permission("issues", "Issues", true),
                        new Permission("organization_projects", "the organization's Projects", true)),
                Optional.of(projectOwner));
    }

    /** Refuses an installation with which work would be paid for and then get stuck. */
    void require(JsonNode installation) {
        String account = installation.at("/account/login").asText();
        boolean ofOrganization = installation.at("/account/type").asText().equals("Organization");
        if (projectOwner.isPresent() && !(ofOrganization && account.equalsIgnoreCase(projectOwner.get()))) {
            throw new ServiceException(
                    Kind.UNAUTHORIZED,
                    "The GitHub App can't reach a project of " + projectOwner.get() + ": it reaches only those of the"
                            + " organization that owns the repository, and never a user's. Give the board a token.");
        }
        List<String> missing = required.stream()
                .filter(permission -> permission.isMissingFrom(installation))
                .map(Permission::toString)
                .toList();
        if (!missing.isEmpty()) {
            throw new ServiceException(
                    Kind.UNAUTHORIZED, "The GitHub App has no access to " + String.join(", ", missing) + "." + ADVICE);
        }
    }

    List<String> warnings(JsonNode installation) {
        return projectOwner.isEmpty() && RERUNS.isMissingFrom(installation)
                ? List.of("The GitHub App has no access to " + RERUNS + ", so failed jobs aren't run again, and unless"
                        + " it may read them, agents don't get their logs." + ADVICE)
                : List.of();
    }
}
