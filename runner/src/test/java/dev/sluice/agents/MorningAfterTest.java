package dev.sluice.agents;

import static dev.sluice.runner.internal.dashboard.Browser.MARKUP;
import static dev.sluice.simulators.model.Reply.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.dashboard.Browser;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.ProjectBoard;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.simulators.model.Reply;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A person with only a browser, against a daemon of its own that runs the real programs on simulated services. */
class MorningAfterTest extends CommandLineLab {
    private static final Pattern ADDRESS = Pattern.compile("The dashboard is at (\\S+)");

    private Browser browser;
    private GitHubSimulator github;
    private Process daemon;

    @BeforeEach
    void launch(@TempDir Path home) throws IOException {
        browser = Browser.launch(home);
        github = new GitHubSimulator(repository.folder(), Clock.systemUTC());
        github.checks().onEachHead(head -> github.checks().pass(head, "build"));
    }

    @AfterEach
    void quit() {
        if (browser != null) {
            try (Browser open = browser) {
                assertThat(open.errors()).isEmpty();
            } finally {
                github.close();
            }
        }
    }

    @Test
    void claudesFailureOnLinearIsRetriedAndItsWorkReviewedAndMergedOnGitHub() throws IOException {
        try (LinearSimulator linear = new LinearSimulator(Clock.systemUTC())) {
            String key = linear.key(linear.add("Add a cart", "Todo"));
            model.script(
                    Stage.DEVELOP,
                    shell("seq 200"),
                    Reply.error(400, "invalid_request_error", "Output blocked by policy"));
            serve(
                    AgentProgram.Type.CLAUDE,
                    "board: {type: linear, team: ENG, label: sluice, endpoint: '%s', token: %s}"
                            .formatted(linear.endpoint(), LinearSimulator.TOKEN));
            browser.awaitText("#needing", "1");
            browser.click(".card");
            browser.awaitText("#message", "Output blocked by policy");
            browser.awaitText("#log", "seq 200");
            assertThat(browser.texts("#log").get(0))
                    .containsSubsequence("Output blocked by policy", "seq 200")
                    .doesNotContain("tool_use");

            model.script(
                    Stage.DEVELOP,
                    shell("tee cart.html <<'END'\n" + MARKUP + "\nEND"),
                    new Reply.Answer(Map.of("text", "I added **the cart**.\n\n" + MARKUP)));
            Map<String, ?> finding = Map.of(
                    "title", "No total", "detail", "Add one.", "blocking", false, "file", "cart.html", "line", 1);
            model.script(Stage.REVIEW, new Reply.Answer(Map.of("verdict", "pass", "findings", List.of(finding))));
            browser.click("#retry button");

            browser.awaitText("#merge .primary", "Merge");
            browser.awaitText("#review strong", "the cart");
            browser.awaitText("#review .markdown", MARKUP);
            browser.awaitText("#review", "build");
            browser.run("document.querySelector('#changes details.file').scrollIntoView()");
            browser.awaitText("#changes details.file", MARKUP);
            browser.awaitText("#changes details.file", "No total");
            browser.click("#job-2");
            browser.awaitText("#log", MARKUP);
            browser.assertNoMarkupTookEffect();

            browser.click("#merge button");
            browser.confirm();
            browser.awaitText(".map .current", "Merged");
            Rig.until(() -> linear.column(key).equals("Done"));
            assertThat(repository.show("main", "cart.html")).isEqualTo(MARKUP + "\n");
            browser.click(".top a[href='/report']");
            browser.awaitText("main", "Add a cart");
        }
    }

    @Test
    void codexsLongQuestionOnGitHubIsAnsweredOnceAHungDaemonIsBack() throws IOException, InterruptedException {
        github.project()
                .columns(
                        "Ready",
                        "Planning",
                        "In progress",
                        "AI reviewing",
                        "Building & Deploying",
                        "Done",
                        "Needs Human");
        github.project().add("Show prices", "On each page", "Ready");
        String question = IntStream.rangeClosed(1, 25)
                        .mapToObj(n -> "Attempt " + n + ": "
                                + "I looked through the settings, and found no currency there. "
                                        .repeat(3)
                                        .strip())
                        .collect(Collectors.joining("\n"))
                + "\n\nWhich currency should prices be in?";
        model.script(
                Stage.PLAN,
                shell("echo looking"),
                new Reply.Answer(Map.of("verdict", "needs_human", "text", question)));
        serve(
                AgentProgram.Type.CODEX,
                "workflow: lifecycle",
                "board: {type: github, owner: acme, number: %d, endpoint: '%s', token: %s}"
                        .formatted(ProjectBoard.NUMBER, github.endpoint(), GitHubSimulator.TOKEN));
        browser.awaitText("#needing", "1");
        browser.click(".card");
        browser.awaitText("#message", question);
        browser.awaitText("#log", "echo looking");
        browser.click("#reply-text");
        browser.type("Use euros");

        signal("-STOP");
        browser.run("scrollTo(0, document.body.scrollHeight)");
        browser.awaitText("#link", "Out of date: Sluice isn't answering");
        assertThat(browser.run("return [scrollY > 0, document.getElementById('top').getBoundingClientRect().top]")
                        .toString())
                .isEqualTo("[true,0]");
        browser.click("#reply button");
        browser.awaitText("#toast", "wasn't sent");
        signal("-CONT");
        browser.awaitText("#link", "Live");

        model.script(Stage.PLAN, new Reply.Answer(Map.of("verdict", "needs_human", "text", "With tax?")));
        browser.click("#reply button");
        browser.awaitText("#message", "With tax?");
        assertThat(model.lastTurn(Stage.PLAN).prompt()).contains("Use euros");
        assertThat(browser.value("#reply-text")).isEmpty();
        assertThat(browser.texts("#drafts .draft")).isEmpty();
    }

    /** Starts the daemon, and opens its board. */
    private void serve(AgentProgram.Type type, String... settings) throws IOException {
        configure(
                String.join("\n    ", settings),
                "agent: {" + agent(type) + "}",
                "forge: {type: github, repository: acme/shop, endpoint: '%s', token: %s}"
                        .formatted(github.endpoint(), GitHubSimulator.TOKEN));
        Path file = root.resolve("sluice.yaml");
        Disk.write(file, "poll: 1s\nweb: {port: 0}\n" + Files.readString(file));
        daemon = begin("run");
        Rig.until(() -> !daemon.isAlive()
                || ADDRESS.matcher(Files.readString(root.resolve("err"))).find());
        String said = Files.readString(root.resolve("err"));
        Matcher address = ADDRESS.matcher(said);
        assertThat(address.find()).as(said).isTrue();
        browser.open(address.group(1) + "?token="
                + Files.readString(root.resolve(".sluice/web-token")).strip());
    }

    private void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("kill", name, String.valueOf(daemon.pid()))
                        .start()
                        .waitFor())
                .isZero();
    }
}
