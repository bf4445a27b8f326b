package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.Sluice;
import dev.sluice.github.GitHubBoard;
import dev.sluice.github.GitHubForge;
import dev.sluice.linear.LinearBoard;
import dev.sluice.port.Board;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.chat.DiscordChat;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a file may not say, code may not build. */
class SameRulesTest extends ConfigFixture {
    private static final URI UNCALLED = URI.create("http://127.0.0.1:1/");
    private static final String SECRET = "secret-value";
    private static final String OTHER = "belongs to the";

    static Stream<Arguments> mistakes() {
        return Stream.of(
                pipeline("gates: {maxChangedLines: 5}", OTHER, policy(it -> it.maxChangedLines(5))),
                pipeline("gates: {waitForDeploy: false}", OTHER, policy(it -> it.waitForDeploy(false))),
                pipeline("checks: {required: []}", OTHER, policy(it -> it.requiredChecks(List.of()))),
                pipeline("labelPrefix: bot", OTHER, policy(it -> it.labelPrefix("bot"))),
                pipeline("maxDefers: 9", OTHER, policy(it -> it.maxDefers(9))),
                pipeline("lessonPaths: [NOTES.md]", OTHER, it -> it.lessonPaths(List.of("NOTES.md"))),
                pipeline("notes: vault", OTHER, it -> it.notes(Path.of("vault"))),
                lifecycle("humanMoves: obey", OTHER, policy(it -> it.obeyHumanMoves(true))),
                lifecycle("gates: {maxChangedLines: 0}", "1 or more", policy(it -> it.maxChangedLines(0))),
                lifecycle("maxDefers: 0", "1 or more", policy(it -> it.maxDefers(0))),
                lifecycle("checks: {timeout: 0}", "longer than 0", policy(it -> it.checksTimeout(Duration.ZERO))),
                lifecycle("checks: {required: ['']}", "", policy(it -> it.requiredChecks(List.of("")))),
                pipeline("branchPrefix: ''", "", it -> it.branchPrefix("")),
                pipeline("branchPrefix: my feat/", "such as feat/", it -> it.branchPrefix("my feat/")),
                pipeline("branchPrefix: -x/", "such as feat/", it -> it.branchPrefix("-x/")),
                pipeline("branchPrefix: /feat/", "such as feat/", it -> it.branchPrefix("/feat/")),
                pipeline("branchPrefix: feat/*", "such as feat/", it -> it.branchPrefix("feat/*")),
                pipeline("branchPrefix: a//b", "such as feat/", it -> it.branchPrefix("a//b")),
                pipeline("branchPrefix: a/../b", "such as feat/", it -> it.branchPrefix("a/../b")),
                pipeline("branchPrefix: a.lock", "such as feat/", it -> it.branchPrefix("a.lock")),
                pipeline("branchPrefix: " + "a".repeat(61), "up to 60", it -> it.branchPrefix("a".repeat(61))),
                pipeline("branchPrefix: refs/heads/feat/", "misread", it -> it.branchPrefix("refs/heads/feat/")),
                pipeline("branchPrefix: Origin", "misread", it -> it.branchPrefix("Origin")),
                pipeline("commitType: feature", "one of build, chore", it -> it.commitType("feature")),
                pipeline("operators: ada, bob", "one GitHub or Gitea login", it -> it.addOperators("ada, bob")),
                pipeline(
                        "operators: [Ada Lovelace]",
                        "one GitHub or Gitea login",
                        it -> it.addOperators("Ada Lovelace")),
                pipeline(
                        "operators: ['@acme/admins']",
                        "one GitHub or Gitea login",
                        it -> it.addOperators("@acme/admins")),
                pipeline("operators: ['@']", "one GitHub or Gitea login", it -> it.addOperators("@")),
                pipeline("workers: {slots: 0}", "1 or more", it -> it.slots(0)),
                pipeline("agent: {timeout: 9999d}", "", it -> it.agentTimeout(Duration.ofDays(9999))),
                pipeline("retry: {network: 9999d}", "", policy(it -> it.networkDelays(List.of(Duration.ofDays(9999))))),
                pipeline("protectedPaths: ['']", "", it -> it.addProtectedPaths("")),
                pipeline("budget: {tokensPerDay: 0}", "1 or more", budget(it -> it.tokensPerDay(0))),
                pipeline("budget: {tokensPerTicket: -1}", "1 or more", budget(it -> it.tokensPerTicket(-1))),
                pipeline("budget: {usdPerDay: 0}", "above 0", budget(it -> it.usdPerDay(0))),
                pipeline("budget: {usdPerTicket: .nan}", "above 0", budget(it -> it.usdPerTicket(Double.NaN))),
                pipeline(
                        "agent: {env: [KEY=value]}",
                        "names of variables",
                        it -> it.agentProgram(AgentProgram.builder()
                                .type(AgentProgram.Type.CLAUDE)
                                .addEnv("KEY=value")
                                .build())),
                lifecycle(
                        "verify: {type: command, command: kubectl delete pod shop}",
                        "must be read-only, but 'delete'",
                        it -> it.verify(Verify.of(Verify.Type.COMMAND, "kubectl delete pod shop"))),
                lifecycle(
                        "verify: {type: command, command: cat x, env: [$KEY]}",
                        "names of variables",
                        it -> it.verify(Verify.builder()
                                .type(Verify.Type.COMMAND)
                                .command("cat x")
                                .addEnv("$KEY")
                                .build())),
                pipeline(
                        "hooks: {beforeRun: login secret-value}",
                        "chat secret",
                        it -> it.hooks(
                                Hooks.builder().beforeRun("login " + SECRET).build())),
                pipeline(
                        "forge: {checkCommand: check secret-value}",
                        "chat secret",
                        it -> it.checkCommand("check " + SECRET)),
                lifecycle("preflight: check secret-value", "chat secret", it -> it.preflight("check " + SECRET)),
                lifecycle(
                        "verify: {type: command, command: cat secret-value}",
                        "chat secret",
                        it -> it.verify(Verify.of(Verify.Type.COMMAND, "cat " + SECRET))));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("mistakes")
    void aMistakeIsRefusedInBoth(WorkflowType workflow, String line, String reason, Consumer<Project.Builder> code) {
        String word = workflow.name().toLowerCase(Locale.ROOT);
        String key = line.substring(0, line.indexOf(':'));
        assertThatThrownBy(() -> project("repo: .", "workflow: " + word, "discord: {token: $TOKEN, channel: 1}", line))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("line 6: projects.shop." + key, reason);

        Project.Builder project =
                named("shop").workflow(workflow).addChats(discord(SECRET).build());
        assertThatThrownBy(() -> {
                    code.accept(project);
                    sluice().project(project.build()).build().close();
                })
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void whatAFileCannotLeaveBlankIsNotBlankInCode() {
        Stream.<Consumer<Project.Builder>>of(
                        it -> it.repo(" "),
                        it -> it.base(""),
                        it -> it.putStatuses(Column.DONE, " "),
                        policy(it -> it.labelPrefix("")))
                .forEach(blank -> {
                    Project.Builder project = named("shop").workflow(WorkflowType.LIFECYCLE);
                    blank.accept(project);
                    assertThatThrownBy(project::build).hasMessageContaining("more than white space");
                });
    }

    @Test
    void twoProjectsInCodeMayShareABoardButNotItsCards() {
        share(linear().label("shop").build(), linear().label("blog").build());
        share(linear().build(), linear().token("another-workspace").build());
        share(gitHub().build(), gitHub().number(8).build());

        assertThatThrownBy(() -> share(
                        linear().label("shop").build(), linear().team("eng").build()))
                .hasMessageContaining("project blog takes the same cards as the board of project shop");
        assertThatThrownBy(() ->
                        share(gitHub().label("a").build(), gitHub().label("A").build()))
                .hasMessageContaining("takes the same cards");
    }

    @Test
    void aTokenWithASpaceIsRefusedInCode() {
        String token = "two words";
        Stream.<Runnable>of(
                        linear().token(token)::build,
                        gitHub().token(token)::build,
                        GitHubForge.builder().repository("acme/shop").token(token)::build,
                        discord(token)::build)
                .forEach(build -> assertThatThrownBy(build::run)
                        .hasMessageContaining("Give the token alone")
                        .hasMessageNotContaining(token));
    }

    @Test
    void aMissingTemplateStopsTheStartInCode() {
        Project project = named("shop")
                .putPrompts(Stage.DEVELOP, folder.resolve("missing.md"))
                .build();

        try (Sluice sluice = sluice().project(project).build()) {
            assertThatThrownBy(sluice::tick).isInstanceOf(UsageException.class).hasMessageContaining("doesn't exist");
        }
    }

    private void share(Board one, Board other) {
        sluice().project(named("shop").board(one).build())
                .project(named("blog").board(other).build())
                .build()
                .close();
    }

    private Sluice.Builder sluice() {
        return Sluice.builder().state(folder.resolve("state"));
    }

    private Project.Builder named(String name) {
        return Project.builder().name(name).repo(folder.resolve(name).toString());
    }

    private static LinearBoard.Builder linear() {
        return LinearBoard.builder().team("ENG").token(SECRET).endpoint(UNCALLED);
    }

    private static GitHubBoard.Builder gitHub() {
        return GitHubBoard.builder()
                .repository("acme/shop")
                .number(7)
                .token(SECRET)
                .endpoint(UNCALLED);
    }

    private static DiscordChat.Builder discord(String token) {
        return DiscordChat.builder().token(token).channel("1").endpoint(UNCALLED);
    }

    private static Arguments pipeline(String line, String reason, Consumer<Project.Builder> code) {
        return arguments(WorkflowType.PIPELINE, line, reason, code);
    }

    private static Arguments lifecycle(String line, String reason, Consumer<Project.Builder> code) {
        return arguments(WorkflowType.LIFECYCLE, line, reason, code);
    }

    private static Consumer<Project.Builder> policy(UnaryOperator<Policy.Builder> change) {
        return project -> project.policy(change.apply(Policy.builder()).build());
    }

    private static Consumer<Project.Builder> budget(UnaryOperator<Budget.Builder> change) {
        return policy(policy -> policy.budget(change.apply(Budget.builder()).build()));
    }
}
