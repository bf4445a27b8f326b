package dev.sluice.testing;

import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.local.CheckCommand;
import dev.sluice.runner.internal.sandbox.Bubblewrap;
import dev.sluice.runner.internal.sandbox.Confiner;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Sandboxes for the tests that put a project's parts together themselves. */
public final class Confiners {
    private Confiners() {}

    /** Skips a test where no sandbox can start, except in CI. */
    public static void require() {
        Optional<String> problem = Bubblewrap.problem(Sandbox.Network.PRIVATE);
        Programs.require(problem.isEmpty(), problem.orElse(""));
    }

    public static boolean canStart() {
        return Bubblewrap.problem(Sandbox.Network.PRIVATE).isEmpty();
    }

    public static Confiner of(Project project, Path projectFolder, Clone clone) {
        return new Confiner(project, projectFolder, projectFolder, clone::lentToJobs);
    }

    public static CheckCommand unconfined(String script) {
        Project project = Project.builder()
                .name("shop")
                .repo("shop.git")
                .sandbox(Sandbox.disabled())
                .build();
        return new CheckCommand(script, new Confiner(project, Path.of("unused"), Path.of("unused"), List::of));
    }
}
