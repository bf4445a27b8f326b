package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * What never changes about a project while Sluice runs.
 *
 * @param workflowColumns the board's names for the columns that the workflow uses, from left to right
 * @param columns every column of the local board, or the workflow's for another board
 * @param homes the columns in which the workflow puts a card of each shown state
 */
record Layout(
        Project project,
        List<String> workflowColumns,
        List<String> columns,
        String startColumn,
        ShownStates states,
        Map<String, Set<String>> homes) {
    static Layout of(Sluice sluice, Project project) {
        Workflow<?, ?> workflow = project.declaredWorkflow();
        Map<Column, String> names = ColumnNames.wanted(project, workflow);
        List<String> used = List.copyOf(names.values());
        return new Layout(
                project,
                used,
                project.board().isEmpty() ? sluice.localBoard(project.name()).columns() : used,
                Objects.requireNonNull(names.get(workflow.startColumn())),
                ShownStates.of(workflow),
                homes(workflow, names));
    }

    private static <S extends Enum<S>, F extends TicketFacts<F>> Map<String, Set<String>> homes(
            Workflow<S, F> workflow, Map<Column, String> names) {
        Map<String, Set<String>> homes = new HashMap<>();
        for (S state : workflow.machine().states()) {
            String column = names.get(workflow.column(state));
            if (column != null) {
                homes.computeIfAbsent(workflow.stateName(state), any -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
                        .add(column);
            }
        }
        return homes;
    }

    /** Whether a ticket in this state is in its place in this column. A state that has no column is anywhere. */
    boolean shows(String state, String column) {
        Set<String> home = homes.get(state);
        return home == null || home.contains(column.strip());
    }

    String name() {
        return project.name();
    }

    boolean hasLocalBoard() {
        return project.board().isEmpty();
    }
}
