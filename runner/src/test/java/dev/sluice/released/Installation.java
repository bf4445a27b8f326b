package dev.sluice.released;

import dev.sluice.Sluice;
import dev.sluice.port.Chat;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * One project with one ticket, all under one folder, and a person who sees the ticket to its end. It uses only the public
 * API, so that a released jar runs it as today's code does.
 */
final class Installation implements AutoCloseable {
    static final String PROJECT = "shop";
    static final String KEY = "T-1";

    final Sluice sluice;
    final Path root;

    /** Runs whenever Sluice reads the clock, as the engine does between each commit and the effects that follow. */
    volatile Runnable onClockRead = () -> {};

    private volatile Duration offset;

    Installation(Path root, WorkflowType workflow, Instant start) {
        this.root = root;
        this.offset = Duration.between(Instant.now(), start);
        Project.Builder project = Project.builder()
                .sandbox(Sandbox.disabled())
                .name(PROJECT)
                .repo(root.resolve("shop.git").toString())
                .workflow(workflow)
                .agentProgram(AgentProgram.of(
                        AgentProgram.Type.COMMAND,
                        "sh",
                        root.resolve("agent.sh").toString(),
                        root.toString()))
                .addChats(new Silence());
        if (workflow == WorkflowType.LIFECYCLE) {
            project.checkCommand("true").verify(Verify.of(Verify.Type.COMMAND, "true"));
        }
        this.sluice = Sluice.builder()
                .state(root.resolve("state"))
                .clock(new Time())
                .project(project.build())
                .build();
    }

    Instant now() {
        return Instant.now().plus(offset);
    }

    TicketStatus ticket() {
        return sluice.status(PROJECT, KEY);
    }

    void move(String column) {
        sluice.localBoard(PROJECT).move(KEY, column);
    }

    /** Runs the ticket to its end, and returns what that took: each agent call's stage, and each thing that the person did. */
    List<String> finish() throws IOException {
        int before = calls().size();
        List<String> took = new ArrayList<>();
        for (int round = 0; round < 12; round++) {
            List<String> failures = sluice.runUntilIdle();
            if (failures.isEmpty() && List.of("merged", "done").contains(ticket().state())) {
                calls().stream().skip(before).forEach(took::add);
                return took;
            }
            help().ifPresentOrElse(took::add, () -> offset = offset.plusMinutes(5));
        }
        throw new AssertionError("the ticket never finished: " + ticket() + " after " + took);
    }

    private Optional<String> help() {
        if (sluice.isPaused()) {
            sluice.resume();
            return Optional.of("a resume");
        }
        switch (ticket().state()) {
            case "pr_open" ->
                sluice.localForge(PROJECT)
                        .merge(ticket().pullRequest().orElseThrow().number());
            case "paused", "failed" -> move("Todo");
            case "abandoned" -> move("Ready");
            case "needs_human" -> answer();
            default -> {
                return Optional.empty();
            }
        }
        return Optional.of("help in " + ticket().state());
    }

    private void answer() {
        try {
            sluice.retry(PROJECT, KEY);
        } catch (SluiceException nothingToRepeat) {
            sluice.reply(PROJECT, KEY, "Go on.");
        }
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(root.resolve("calls"));
    }

    @Override
    public void close() {
        sluice.close();
    }

    private static final class Silence implements Chat {
        @Override
        public void send(String text) {}

        @Override
        public Optional<String> ask(UUID token, String text) {
            return Optional.of("question");
        }
    }

    private final class Time extends Clock {
        @Override
        public Instant instant() {
            onClockRead.run();
            return now();
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
