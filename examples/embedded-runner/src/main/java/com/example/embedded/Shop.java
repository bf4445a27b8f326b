package com.example.embedded;

import dev.sluice.Sluice;
import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.MergeGate;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.runner.WorkflowType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Runs the lifecycle over a board of our own. */
public final class Shop {
    /** Stands in for a model: it writes one file, and gives each stage its first verdict, which is the happy one. */
    static final Agent AGENT = assignment -> {
        if (assignment.stage() == Stage.DEVELOP) {
            Files.writeString(assignment.worktree().resolve(assignment.ticket() + ".txt"), "done\n");
        }
        return Answer.of(assignment.stage().verdicts().get(0));
    };

    static final class BillingFreeze implements MergeGate {
        @Override
        public String name() {
            return "billing freeze";
        }

        @Override
        public Optional<String> objection(Card card, PullRequest pullRequest) {
            return card.title().contains("billing") ? Optional.of("billing is frozen") : Optional.empty();
        }
    }

    private Shop() {}

    public static Sluice sluice(Path state, String repository, Board board) {
        Project shop = Project.builder()
                .name("shop")
                .repo(repository)
                .workflow(WorkflowType.LIFECYCLE)
                .board(board)
                .agent(AGENT)
                .checkCommand("test -n \"$(ls)\"")
                .addMergeGates(new BillingFreeze())
                .build();
        return Sluice.builder()
                .state(state)
                .poll(Duration.ofSeconds(1))
                .project(shop)
                .listener(transition -> System.out.println(transition.key() + ": " + transition.row()))
                .build();
    }
}
