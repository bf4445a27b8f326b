package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds the project's settings that will get in Sluice's way. */
public final class ProjectDiagnosis {
    /** GitHub shows a workflow's name but not what it is set to do, so these go by the built-in names. */
    private static final Map<String, String> FIGHTING = Map.of(
            "item closed", "moves a card to Done when its issue is closed, whether or not its change was verified",
            "pull request merged", "can move a card to Done at the merge, before the deploy is verified",
            "auto-close issue", "closes an issue as soon as its card is in Done, even if Sluice then moves it back",
            "pull request linked to issue", "moves a card when a pull request is linked to it",
            "item reopened", "moves a card when its issue is reopened, which can start a run",
            "auto-add to project",
                    "can add Sluice's follow-up issues, and they are worked on if new items start in the queue");

    private ProjectDiagnosis() {}

    public static List<String> of(Login login, Items items, Attachments attachments) {
        List<String> warnings = new ArrayList<>(login.warnings());
        JsonNode settings = items.settings();
        JsonNode project = Items.project(settings);
        if (!login.isApp() && !project.path("viewerCanUpdate").asBoolean()) {
            throw new ServiceException(
                    Kind.UNAUTHORIZED,
                    "The GitHub token can read the project but not change it. Give its account write access, and the token the project scope.");
        }
        if (project.path("closed").asBoolean()) {
            warnings.add("The GitHub project is closed. Reopen it in its settings.");
        }
        items.label()
                .filter(label -> !settings.at("/repository/label").isObject())
                .ifPresent(label -> warnings.add("The repository has no label " + label
                        + ", so no card is in scope. Create it, and put it on the issues to be worked on."));
        for (JsonNode workflow : project.at("/workflows/nodes")) {
            String name = workflow.path("name").asText();
            String harm = FIGHTING.get(name.toLowerCase(Locale.ROOT));
            if (harm != null && workflow.path("enabled").asBoolean()) {
                warnings.add("The project's workflow \"" + name + "\" " + harm
                        + ". Turn it off on the project's Workflows page.");
            }
        }
        attachments.warning().ifPresent(warnings::add);
        return warnings;
    }
}
