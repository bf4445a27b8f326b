package dev.sluice.docs.internal;

import dev.sluice.docs.Diagram;
import dev.sluice.docs.Markdown;
import dev.sluice.fsm.Machine;
import dev.sluice.verify.internal.Scenarios;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Draws and checks workflows. The bundled ones, which are known by name, have tidier drawings and searches of their own. */
public final class Machines {
    static final List<String> NAMES = List.of("pipeline", "lifecycle");
    private static final List<String> FORMATS = List.of("mermaid", "dot", "grid");

    private Machines() {}

    /**
     * The workflow's machine drawn in a format.
     *
     * @param detail whether to show every row rather than an overview; a grid has only one form
     * @throws IllegalArgumentException for an unknown format, listing the known ones
     */
    public static <S extends Enum<S>> String diagram(Workflow<S, ?> workflow, String format, boolean detail) {
        Machine<S, ?, ?, ?> machine = workflow.machine();
        if (NAMES.contains(machine.name())) {
            return diagram(machine.name(), format, detail);
        }
        Diagram diagram = detail ? Diagram.detail(machine) : Diagram.overview(workflow);
        return draw(diagram, () -> Markdown.moves(machine), format);
    }

    static String diagram(String machine, String format, boolean detail) {
        Subject<?, ?> subject = subject(machine);
        Diagram diagram = detail ? Diagram.detail(subject.machine()) : subject.tidyOverview();
        return draw(diagram, subject::grid, format);
    }

    private static String draw(Diagram diagram, Supplier<String> grid, String format) {
        return switch (oneOf(FORMATS, format, "format")) {
            case "mermaid" -> diagram.toMermaid();
            case "dot" -> diagram.toDot();
            default -> grid.get();
        };
    }

    /**
     * Searches both machines, prints what was found, and returns whether everything holds.
     *
     * @param deeper how many more upsets than usual one history may hold
     * @param mermaid whether counterexamples are printed as sequence diagrams
     */
    public static boolean check(PrintWriter out, int deeper, boolean mermaid) {
        return new ScenarioRuns(out, mermaid).run(Scenarios.all(deeper));
    }

    /** As {@link #check(PrintWriter, int, boolean)}, for one workflow. */
    public static boolean check(WorkflowProvider provider, PrintWriter out, int deeper, boolean mermaid) {
        String name = provider.workflow(Policy.defaults()).machine().name();
        return new ScenarioRuns(out, mermaid)
                .run(
                        NAMES.contains(name)
                                ? Scenarios.all(deeper).stream()
                                        .filter(scenario ->
                                                scenario.machine().name().equals(name))
                                        .toList()
                                : Scenarios.of(provider, deeper));
    }

    static Subject<?, ?> subject(String machine) {
        return oneOf(NAMES, machine, "machine").equals("pipeline") ? Subject.pipeline() : Subject.lifecycle();
    }

    private static String oneOf(List<String> known, String given, String what) {
        String name = given.strip().toLowerCase(Locale.ROOT);
        if (!known.contains(name)) {
            throw new IllegalArgumentException(
                    "there is no " + what + " '" + given + "'; choose from " + String.join(", ", known));
        }
        return name;
    }
}
