package dev.sluice.runner.internal.config;

import dev.sluice.plugin.BoardOptions;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.config.ServiceOptions.SecretReader;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Workflow;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A board's section of the file, with what the rest of its project says. */
final class ProjectBoardOptions extends ServiceOptions implements BoardOptions {
    private static final Pattern HOSTED =
            Pattern.compile("(?:(?:https?|ssh)://[^/]+/|[^/]+@[^/]+:)([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?");

    private final Section projectKeys;
    private final Project project;

    ProjectBoardOptions(Section board, SecretReader reader, Section projectKeys, Project project) {
        super(board, reader);
        this.projectKeys = projectKeys;
        this.project = project;
    }

    @Override
    public Optional<String> label() {
        Optional<String> label = section.get("label").map(Setting::text);
        boolean all = section.get("scope").map(it -> it.oneOf("all")).isPresent();
        if (all && label.isPresent()) {
            throw section.require("scope").mistake("contradicts `label`. Keep one of them.");
        }
        if (!all && label.isEmpty()) {
            refuseToTakeEveryCard(project.declaredWorkflow());
        }
        return label;
    }

    /** A workflow that leaves no column to people would take a team's whole board, so that has to be asked for. */
    private void refuseToTakeEveryCard(Workflow<?, ?> workflow) {
        if (workflow.columns().stream().noneMatch(workflow::sharesWithPeople)) {
            throw mistake("needs a `label` that marks the cards for Sluice, or `scope: all` to start an agent on"
                    + " every card in "
                    + Names.alternatives(workflow.columns().stream()
                            .dropWhile(column -> column != workflow.startColumn())
                            .filter(workflow::admits)
                            .map(workflow::columnName)
                            .toList()));
        }
    }

    @Override
    public Optional<String> repository() {
        return projectKeys
                .get("forge")
                .flatMap(forge -> forge.entry("repository"))
                .map(Setting::text)
                .or(() -> Optional.of(HOSTED.matcher(project.repo()))
                        .filter(Matcher::matches)
                        .map(url -> url.group(1)));
    }

    @Override
    public List<String> columns() {
        return List.copyOf(
                ColumnNames.wanted(project, project.declaredWorkflow()).values());
    }

    @Override
    public String doneColumn() {
        return ColumnNames.wanted(project, project.declaredWorkflow()).getOrDefault(Column.DONE, Column.DONE.label());
    }
}
