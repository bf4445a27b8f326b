package dev.sluice.docs.internal;

import dev.sluice.docs.Diagram;
import dev.sluice.verify.internal.Scenarios;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** The pipeline and the lifecycle, by name. */
public final class Machines {
    public static final List<String> NAMES = List.of("pipeline", "lifecycle");
    public static final List<String> FORMATS = List.of("mermaid", "dot", "grid");

    private Machines() {}

    /**
     * The machine drawn in a format.
     *
     * @param detail whether to show every row rather than an overview; a grid has only one form
     * @throws IllegalArgumentException for an unknown machine or format, listing the known ones
     */
    public static String diagram(String machine, String format, boolean detail) {
        Subject<?, ?> subject = subject(machine);
        Diagram diagram = detail ? Diagram.detail(subject.machine()) : subject.tidyOverview();
        return switch (oneOf(FORMATS, format, "format")) {
            case "mermaid" -> diagram.toMermaid();
            case "dot" -> diagram.toDot();
            default -> subject.grid();
        };
    }

    /**
     * Searches both machines, prints what was found, and returns whether everything holds.
     *
     * @param deeper how many more upsets than usual one history may hold
     * @param mermaid whether counterexamples are printed as sequence diagrams
     */
    public static boolean check(PrintWriter out, int deeper, boolean mermaid) {
        return new CheckRun(out, mermaid).run(Scenarios.all(deeper));
    }

    static Subject<?, ?> subject(String machine) {
        return oneOf(NAMES, machine, "machine").equals("pipeline") ? new PipelineSubject() : new LifecycleSubject();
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
