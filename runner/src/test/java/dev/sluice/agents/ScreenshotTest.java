package dev.sluice.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.Download;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.LocalJobs;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.simulators.model.Reply;
import dev.sluice.testing.Confiners;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** From inside the sandbox, the real programs show the model an image that its ticket links to without an extension. */
class ScreenshotTest extends SandboxLab {
    private static final String PNG =
            "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAIAAAD8GO2jAAAAKklEQVR42mM4IKBAU8QwasGoBaMWjFowasGoBaMWjFowasGoBaMWDBULAOFRwC4uOg+hAAAAAElFTkSuQmCC";

    /** Each of these stages has other permissions. */
    @Test
    void claudeReadsItInEveryKindOfStage() throws IOException, InterruptedException {
        look(AgentProgram.Type.CLAUDE, "Read", "file_path", Stage.PLAN, Stage.DEVELOP, Stage.REVIEW, Stage.LESSONS);
    }

    @Test
    void codexViewsIt() throws IOException, InterruptedException {
        look(AgentProgram.Type.CODEX, "view_image", "path", Stage.PLAN);
    }

    private void look(AgentProgram.Type type, String tool, String parameter, Stage... stages)
            throws IOException, InterruptedException {
        for (int i = 0; i < stages.length; i++) {
            model.script(stages[i], Reply.tool(tool, Map.of(parameter, screenshot(i + 1))));
        }
        configure();

        sluice(Stream.of(
                        Stream.of(root.resolve("state link"), repository.url(), type, RealPrograms.pinned(type)),
                        Stream.of(stages))
                .flatMap(words -> words.map(String::valueOf))
                .toArray(String[]::new));

        for (int i = 0; i < stages.length; i++) {
            assertThat(model.lastTurn(stages[i]).prompt()).contains(screenshot(i + 1));
            assertThat(seen(stages[i])).contains("image/png", PNG);
        }
    }

    private String screenshot(int job) {
        return state().resolve("jobs/agent+t-1/" + job + "/attachments/01-Screenshot.png")
                .toString();
    }

    @Override
    Class<?> mainClass() {
        return Host.class;
    }

    /** Runs a job for each stage, in the namespace. Its arguments: the state, the repository, a type, a program, the stages. */
    static final class Host {
        private Host() {}

        public static void main(String[] words) {
            Path state = Path.of(words[0]);
            Project project = Project.builder()
                    .name("shop")
                    .repo(words[1])
                    .agentProgram(AgentProgram.builder()
                            .type(AgentProgram.Type.valueOf(words[2]))
                            .addCommand(words[3])
                            .addEnv("ANTHROPIC_API_KEY", "CODEX_API_KEY")
                            .build())
                    .build();
            Clone clone =
                    new Clone(state, project.repo(), project.base(), List.of(), Optional::empty, KnownSecrets.NONE);
            LocalJobs jobs = new LocalJobs(
                    project, state, clone, Confiners.of(project, state, clone), Clock.systemUTC(), () -> {}, List.of());
            for (int number = 1; number + 3 < words.length; number++) {
                JobRequest request = request(number, Stage.valueOf(words[number + 3]));
                jobs.start(request, () -> true);
                await().atMost(PATIENCE).until(() -> jobs.hasEnded(request.id()));
                assertThat(answer(jobs.collect(request.id())).failure()).isEmpty();
            }
            jobs.close();
        }

        private static JobRequest request(int number, Stage stage) {
            Attachment screenshot = new Attachment("Screenshot", "https://uploads.example/1f/2e");
            return new JobRequest(
                    BRANCH,
                    JobOrder.builder()
                            .number(number)
                            .stage(stage)
                            .brief(new Brief("T-1", "Mend the cart", ""))
                            .build(),
                    Set.of(),
                    List.of(),
                    Map.of(),
                    OptionalDouble.empty(),
                    OptionalLong.empty(),
                    Background.builder().addAttachments(screenshot).build(),
                    List.of(new Download.Fetched(
                            screenshot, ByteBuffer.wrap(Base64.getDecoder().decode(PNG)))));
        }
    }
}
