package dev.sluice.services;

import dev.sluice.runner.WorkflowType;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.Arguments;

/** Gives a test a {@link Team}. */
abstract class OnEachBoard {
    Team team;
    Rig rig;

    @TempDir
    private Path folder;

    static Stream<Arguments> boardsAndWorkflows() {
        return Stream.of(Team.On.values())
                .flatMap(board -> Stream.of(WorkflowType.values()).map(workflow -> Arguments.of(board, workflow)));
    }

    void start(Team.On board, WorkflowType workflow) {
        team = Team.of(board, workflow, folder);
        rig = team.rig;
    }

    @AfterEach
    void close() {
        team.close();
    }
}
