package com.example.docs;

import dev.sluice.Sluice;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import java.nio.file.Path;

/** Runs the workflow embedded, until nothing is under way. Its arguments are a state folder, a repository and an agent. */
public final class Desk {
    private Desk() {}

    public static Sluice sluice(Path state, String repository, String agent) {
        Project handbook = Project.builder()
                .name("handbook")
                .repo(repository)
                .workflow(new Docs())
                .agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, agent))
                .build();
        return Sluice.builder().state(state).project(handbook).build();
    }

    public static void main(String[] args) {
        try (Sluice sluice = sluice(Path.of(args[0]), args[1], args[2])) {
            sluice.runUntilIdle().forEach(System.err::println);
        }
    }
}
