package com.example.portal;

import dev.sluice.Sluice;
import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** An application with a database and migrations of its own, in which it records what Sluice does. */
@SpringBootApplication
public class Portal {
    public static void main(String[] arguments) {
        SpringApplication.run(Portal.class, arguments);
    }

    @Bean(initMethod = "start")
    Sluice sluice(
            @Value("${portal.repository}") String repository,
            @Value("${portal.state}") String state,
            Agent agent,
            JdbcTemplate jdbc) {
        return Sluice.builder()
                .state(Path.of(state))
                .project(Project.builder().name("portal").repo(repository).agent(agent).build())
                .listener(step -> jdbc.update(
                        "INSERT INTO ticket_step (ticket, state) VALUES (?, ?)", step.key(), step.toState()))
                .build();
    }

    /** Stands in for a model: it writes one file, and gives each stage its first verdict, which is the happy one. */
    @Bean
    Agent agent() {
        return assignment -> {
            if (assignment.stage() == Stage.DEVELOP) {
                Files.writeString(assignment.worktree().resolve(assignment.ticket() + ".txt"), "done\n");
            }
            return Answer.of(assignment.stage().verdicts().get(0));
        };
    }
}
