package dev.sluice.runner.internal.job;

import dev.sluice.runner.Project;
import dev.sluice.runner.internal.process.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Hides, in what a job printed or answered, the secrets that its project passes on. */
public final class Redaction {
    private Redaction() {}

    public static UnaryOperator<String> of(Project project) {
        List<String> names = new ArrayList<>(project.agentProgram().env());
        project.verify().ifPresent(verify -> names.addAll(verify.env()));
        return text -> Environment.redact(text, names);
    }
}
