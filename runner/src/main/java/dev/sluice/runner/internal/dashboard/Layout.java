package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What never changes about a project while Sluice runs.
 *
 * @param workflowColumns the board's names for the columns that the workflow uses, from left to right
 * @param columns every column of the local board, or the workflow's for another board
 */
record Layout(
        Project project, List<String> workflowColumns, List<String> columns, String startColumn, ShownStates states) {
    static Layout of(Sluice sluice, Project project) {
        Workflow<?, ?> workflow = project.declaredWorkflow();
        Map<Column, String> names = ColumnNames.wanted(project, workflow);
        List<String> used = List.copyOf(names.values());
        return new Layout(
                project,
                used,
                project.board().isEmpty() ? sluice.localBoard(project.name()).columns() : used,
                Objects.requireNonNull(names.get(workflow.startColumn())),
                ShownStates.of(workflow));
    }

    String name() {
        return project.name();
    }

    boolean hasLocalBoard() {
        return project.board().isEmpty();
    }
}
