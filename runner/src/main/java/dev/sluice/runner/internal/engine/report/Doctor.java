package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.Listing;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.state.Admissions;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Tries each thing that a project depends on, without changing any. */
public final class Doctor {
    private final ProjectServices services;
    private final List<Diagnosis> found = new ArrayList<>();

    private Doctor(ProjectServices services) {
        this.services = services;
    }

    public static List<Diagnosis> examine(ProjectServices services, Reports reports) {
        Doctor doctor = new Doctor(services);
        Project project = services.project();
        if (doctor.checkService("board", services.board()::diagnose)) {
            ColumnNames columns = new ColumnNames(project, services.workflow());
            if (doctor.check("columns", () -> {
                columns.check(services.board().columns());
                return "the board has every column";
            })) {
                doctor.check("cards", () -> doctor.countNewCards(columns, reports.trackedCards(project.name())));
            }
        }
        doctor.checkService(
                "forge", () -> project.base().map(services.forge()::diagnose).orElseGet(services.forge()::diagnose));
        project.chats().forEach(chat -> doctor.checkService("chat", chat::diagnose));
        List<String> warnings = new ArrayList<>();
        doctor.check("repository", () -> {
            services.branches().checkAccess();
            warnings.addAll(services.branches().warnings());
            return "git can fetch and push, and the base is "
                    + services.branches().base();
        });
        warnings.forEach(warning -> doctor.add("repository", Level.WARNING, warning));
        doctor.found.addAll(services.jobs().diagnose());
        reports.agentHolds(project.name())
                .forEach(hold -> doctor.add("agent", Level.WARNING, "at its last call, " + hold));
        doctor.check("prompts", () -> {
            Prompts.check(project);
            return Prompts.tasks(project).isEmpty() ? "the built-in prompts are used" : "the templates are sound";
        });
        return doctor.found;
    }

    private String countNewCards(ColumnNames columns, Set<String> tracked) {
        Listing listing = services.board().poll(Optional.empty());
        listing.unreadable()
                .forEach((id, reason) -> add("cards", Level.WARNING, "card " + id + " can't be read: " + reason));
        Instant now = Instant.EPOCH;
        long starting = listing.cards().stream()
                .filter(card ->
                        !tracked.contains(card.id()) && Admissions.whyGone(card).isEmpty())
                .map(card -> columns.meaning(card.column()))
                .filter(services.workflow()::admits)
                .map(column -> Position.initial(services.workflow()).step(new CardSeen(now, 0, column, now)))
                .filter(steps ->
                        !steps.isEmpty() && steps.get(steps.size() - 1).next().phase() == Phase.QUEUED)
                .count();
        return "the next run would queue " + starting + " new card" + (starting == 1 ? "" : "s") + ", and work on "
                + services.project().slots() + " at a time";
    }

    private boolean checkService(String subject, Supplier<List<String>> diagnosis) {
        List<String> warnings = new ArrayList<>();
        boolean works = check(subject, () -> {
            warnings.addAll(diagnosis.get());
            return "no fault found";
        });
        warnings.forEach(warning -> add(subject, Level.WARNING, warning));
        return works;
    }

    private boolean check(String subject, Supplier<String> trial) {
        try {
            add(subject, Level.OK, trial.get());
            return true;
        } catch (Throwable e) {
            add(subject, Level.FAILURE, ServiceCaller.describe(e));
            return false;
        }
    }

    private void add(String subject, Level level, String message) {
        found.add(Diagnosis.of(services.project().name(), subject, level, message));
    }
}
