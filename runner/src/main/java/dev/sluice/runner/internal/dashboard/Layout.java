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
 * @param localColumns every column of the local board, or none for another board
 */
record Layout(
        Project project,
        List<String> workflowColumns,
        List<String> localColumns,
        String startColumn,
        ShownStates states) {
    static Layout of(Sluice sluice, Project project) {
        Workflow<?, ?> workflow = project.declaredWorkflow();
        Map<Column, String> names = ColumnNames.wanted(project, workflow);
        return new Layout(
                project,
                List.copyOf(names.values()),
                project.board().isEmpty() ? sluice.localBoard(project.name()).columns() : List.of(),
                Objects.requireNonNull(names.get(workflow.startColumn())),
                ShownStates.of(workflow));
    }

    String name() {
        return project.name();
    }

    boolean hasLocalBoard() {
        return project.board().isEmpty();
    }

    List<String> columns() {
        return hasLocalBoard() ? localColumns : workflowColumns;
    }
}
