package dev.sluice.runner.internal.engine;

import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.AgentCheck;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.SandboxCheck;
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
    private final Wiring wiring;
    private final List<Diagnosis> found = new ArrayList<>();

    private Doctor(Wiring wiring) {
        this.wiring = wiring;
    }

    public static List<Diagnosis> examine(Wiring wiring, Confiner confiner, Reports reports) {
        Doctor doctor = new Doctor(wiring);
        Project project = wiring.project();
        if (doctor.checkService("board", wiring.board()::diagnose)) {
            ColumnNames columns = new ColumnNames(project, wiring.workflow());
            if (doctor.check("columns", () -> {
                columns.check(wiring.board().columns());
                return "the board has every column";
            })) {
                doctor.check("cards", () -> doctor.countNewCards(columns, reports.trackedCards(project.name())));
            }
        }
        doctor.checkService(
                "forge", () -> project.base().map(wiring.forge()::diagnose).orElseGet(wiring.forge()::diagnose));
        project.chats().forEach(chat -> doctor.checkService("chat", chat::diagnose));
        List<String> warnings = new ArrayList<>();
        doctor.check("repository", () -> {
            wiring.branches().checkAccess();
            warnings.addAll(wiring.branches().warnings());
            return "git can fetch and push, and the base is "
                    + wiring.branches().base();
        });
        warnings.forEach(warning -> doctor.add("repository", Level.WARNING, warning));
        doctor.addAll("sandbox", () -> SandboxCheck.examine(project, confiner));
        doctor.addAll("agent", () -> AgentCheck.examine(project, confiner, System.getenv()));
        reports.agentHolds(project.name())
                .forEach(hold -> doctor.add("agent", Level.WARNING, "at its last call, " + hold));
        doctor.check("prompts", () -> {
            Prompts.check(project);
            return project.prompts().isEmpty() ? "the built-in prompts are used" : "the templates are sound";
        });
        return doctor.found;
    }

    private void addAll(String subject, Supplier<List<Diagnosis>> examination) {
        try {
            found.addAll(examination.get());
        } catch (ServiceException e) {
            add(subject, Level.FAILURE, Link.describe(e));
        }
    }

    private String countNewCards(ColumnNames columns, Set<String> tracked) {
        Listing listing = wiring.board().poll(Optional.empty());
        listing.unreadable()
                .forEach((id, reason) -> add("cards", Level.WARNING, "card " + id + " can't be read: " + reason));
        Instant now = Instant.EPOCH;
        long starting = listing.cards().stream()
                .filter(card ->
                        !tracked.contains(card.id()) && CardIntake.whyGone(card).isEmpty())
                .map(card -> columns.meaning(card.column()))
                .filter(wiring.workflow()::admits)
                .map(column -> Position.initial(wiring.workflow()).step(new CardSeen(now, 0, column, now)))
                .filter(step -> step.filter(taken -> taken.next().phase() == Phase.QUEUED)
                        .isPresent())
                .count();
        return "the next run would queue " + starting + " new card" + (starting == 1 ? "" : "s") + ", and work on "
                + wiring.project().slots() + " at a time";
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
            add(subject, Level.FAILURE, Link.describe(e));
            return false;
        }
    }

    private void add(String subject, Level level, String message) {
        found.add(Diagnosis.builder()
                .project(wiring.project().name())
                .subject(subject)
                .level(level)
                .message(message)
                .build());
    }
}
