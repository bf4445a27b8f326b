package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.port.Board;
import dev.sluice.port.Forge;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Event.MergeTurn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "doctor", description = "Check the configuration, tokens, columns, git access and the agent.")
final class DoctorCommand extends Subcommand {
    @Override
    int execute() {
        Setup setup = setupWithSecrets();
        print(Diagnosis.Level.OK, "configuration", setup.config().file() + " is valid");
        List<Diagnosis> found = new ArrayList<>();
        try (Sluice sluice = setup.open()) {
            found.addAll(sluice.diagnose());
            if (sluice.isPaused()) {
                print(Diagnosis.Level.WARNING, "pause", "no job will start until `sluice resume`");
            }
        }
        for (Project project : setup.projects()) {
            found.stream()
                    .filter(diagnosis -> diagnosis.project().equals(project.name()))
                    .forEach(it -> print(it.level(), project.name() + " " + it.subject(), it.message()));
            advice(project, setup.config())
                    .forEach((subject, text) -> print(Diagnosis.Level.WARNING, project.name() + " " + subject, text));
        }
        long failures = found.stream()
                .filter(it -> it.level() == Diagnosis.Level.FAILURE)
                .count();
        out().println(failures == 0 ? "Ready to run." : failures + (failures == 1 ? " check" : " checks") + " failed.");
        return failures == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Settings that are valid, but unlikely to be what was meant. */
    private static Map<String, String> advice(Project project, Config config) {
        if (!project.enabled()) {
            return Map.of("project", "it wasn't checked, because `enabled` is false");
        }
        Map<String, String> advice = new LinkedHashMap<>();
        Budget budget = project.policy().budget();
        if (budget.usdPerDay().isEmpty() && budget.tokensPerDay().isEmpty()) {
            advice.put("budget", "nothing caps a day's spending. Set budget.usdPerDay or budget.tokensPerDay.");
        }
        boolean signed = project.board().flatMap(Board::webhook).isPresent()
                || project.forge().flatMap(Forge::webhook).isPresent();
        if (signed && config.webhooks().isEmpty()) {
            advice.put("webhooks", "a webhookSecret is set, but nothing listens. Add `webhooks: {port: 7071}`.");
        }
        boolean needsChecks =
                project.declaredWorkflow().machine().rows().stream().anyMatch(row -> row.eventType() == MergeTurn.class)
                        && !project.policy().requiredChecks().equals(Optional.of(List.of()));
        if (needsChecks && project.forge().isEmpty() && project.checkCommand().isEmpty()) {
            advice.put(
                    "checks",
                    "no check will ever pass, so nothing will merge. Set forge.checkCommand, or `checks: {required: []}`.");
        }
        return advice;
    }

    private void print(Diagnosis.Level level, String subject, String message) {
        switch (level) {
            case OK -> terminal().print(Terminal.Colour.GREEN, "ok  ");
            case WARNING -> terminal().print(Terminal.Colour.YELLOW, "warn");
            case FAILURE -> terminal().print(Terminal.Colour.RED, "FAIL");
        }
        out().println("  " + subject + ": " + Phrases.indented(message));
    }
}
