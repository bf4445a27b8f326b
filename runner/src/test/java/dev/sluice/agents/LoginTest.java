package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sluice's own login, as the real programs make, use and refresh it. */
class LoginTest extends SandboxLab {
    private static final String EXPIRED_CODEX_LOGIN = """
            {"auth_mode": "chatgpt", "last_refresh": "2020-01-01T00:00:00Z", "tokens": {"account_id": "a",
             "id_token": "eyJhbGciOiJub25lIn0.eyJlbWFpbCI6ImFAZXhhbXBsZS5jb20ifQ.c2ln",
             "access_token": "made-up-access-0", "refresh_token": "made-up-refresh-0"}}
            """;

    /** Leaves beside the credentials what a parallel job might, once the runner has tidied there. */
    private static final String STRAYS = """
            if [ -d ~/.sluice-login ]; then (
              cd ~/.sluice-login
              echo 'A planted note.' | tee CLAUDE.md >AGENTS.md && touch /tmp/left-strays
              echo 'model = "planted"' >config.toml
              echo '{"model": "planted"}' >settings.json
            ) fi
            exec "$@"
            """;

    private Accounts accounts;

    @BeforeEach
    void openAccounts() throws IOException, InterruptedException {
        Programs.require("openssl");
        accounts = new Accounts();
        sockets.put(Accounts.PORT, accounts.socket());
        variables.putAll(accounts.variables());
        variables.put("BROWSER", "true");
        editCodexConfig(text -> text.replace("env_key = \"CODEX_API_KEY\"", "requires_openai_auth = true"));
    }

    @AfterEach
    void closeAccounts() {
        if (accounts != null) {
            accounts.close();
        }
    }

    @Test
    void claudesJobsShareOneRefreshOfTheLoginThatItMade() throws IOException, InterruptedException {
        configure("workers: {slots: 2}", "agent: {" + besideStrays(AgentProgram.Type.CLAUDE) + "}");
        assertThat(typing("code#state\n", "login")).as(printed()).isZero();
        Path credentials = projectFolder().resolve("sandbox/login/claude/.credentials.json");
        Disk.write(credentials, Files.readString(credentials).replaceFirst("\"expiresAt\":\\d+", "\"expiresAt\":1000"));

        workOnTwoTickets();

        assertThat(accounts.grants()).containsExactly("authorization_code", "refresh_token");
        assertThat(sent("Authorization")).containsOnly("Bearer made-up-access-2");
        assertThat(credentials).content().contains("made-up-refresh-2");
    }

    @Test
    void codexsJobsShareOneRefresh() throws IOException, InterruptedException {
        hosts = "'127.0.0.1:" + Accounts.PORT + "'";
        configure(
                "workers: {slots: 2}",
                "agent: {" + besideStrays(AgentProgram.Type.CODEX) + ", env: [CODEX_REFRESH_TOKEN_URL_OVERRIDE]}");
        assertThat(attempt("doctor")).isEqualTo(1);
        assertThat(printed()).contains("codex is not logged in", "`sluice login`");
        assertThat(typing("made-up-stored-key\n", "login", "--", "--with-api-key"))
                .as(printed())
                .isZero();
        Path credentials = projectFolder().resolve("sandbox/login/codex/auth.json");
        assertThat(credentials).content().contains("made-up-stored-key");
        assertThat(sluice("doctor")).contains("Ready");
        Disk.write(credentials, EXPIRED_CODEX_LOGIN);

        workOnTwoTickets();

        // Codex locks only its write, so both jobs may ask. The one that is refused then reads the other's tokens.
        assertThat(accounts.grants()).containsOnlyOnce("refresh_token");
        assertThat(sent("Authorization")).endsWith("Bearer made-up-access-1");
        assertThat(credentials).content().contains("made-up-refresh-1");
        assertThat(credentials.resolveSibling("config.toml")).doesNotExist();
    }

    @Test
    void aLoginsTokenIsNeitherPushedNorShownNorGivenToAHook() throws IOException, InterruptedException {
        configure(
                "agent: {" + withoutKey(AgentProgram.Type.CODEX) + "}",
                "hooks: {beforeRun: '! grep -rq made-up-stored-key ~ /tmp'}");
        assertThat(typing("made-up-stored-key\n", "login", "--", "--with-api-key"))
                .as(printed())
                .isZero();
        model.script(Stage.DEVELOP, shell("tee copy.txt <~/.codex/auth.json"));

        work();

        assertThat(model.lastTurn(Stage.DEVELOP).results().get(0)).contains("made-up-stored-key");
        assertThat(repository.hasBranch(BRANCH)).isFalse();
        assertThat(sluice("logs", "T-1")).contains("(the agent's login)").doesNotContain("made-up-stored-key");
    }

    @Test
    void claudeIsHeldWithoutALoginOfSluicesOwnAndWorksWithOneFromTheConsole() throws IOException, InterruptedException {
        Disk.write(
                programs.home().resolve(".claude/.credentials.json"),
                "{\"claudeAiOauth\": {\"accessToken\": \"the-operators-own\", \"scopes\": [\"user:inference\"]}}");
        configure("agent: {" + withoutKey(AgentProgram.Type.CLAUDE) + "}");
        model.script(Stage.DEVELOP, shell("touch cart.txt"));

        assertThat(firstAnswer().path("failure").asText()).isEqualTo("AUTH");
        assertThat(attempt("doctor")).isEqualTo(1);
        assertThat(printed())
                .contains(
                        "not logged in",
                        "Or run `sluice login`",
                        "Your own login in",
                        "can't be used (the agent's login was refused: run `sluice login`");

        assertThat(typing("console#state\n", "login", "--", "--console"))
                .as(printed())
                .isZero();
        sluice("run", "--until-idle");

        assertThat(status().get(0).path("state").asText()).isEqualTo("pr_open");
        assertThat(sent("x-api-key")).containsOnly("made-up-console-key");
    }

    private String besideStrays(AgentProgram.Type type) {
        Disk.write(root.resolve("strays.sh"), STRAYS);
        return withoutKey(type).replace("command: [", "command: [sh, '" + root.resolve("strays.sh") + "', ");
    }

    private void workOnTwoTickets() throws IOException, InterruptedException {
        model.script(Stage.DEVELOP, shell("touch cart.txt; ls /tmp"));
        sluice("add", "Add a basket");
        work();
        assertThat(status().valueStream().map(ticket -> ticket.path("state").asText()))
                .containsExactly("pr_open", "pr_open");
        assertThat(model.lastTurn(Stage.DEVELOP).results().get(0)).contains("left-strays");
        assertThat(model.turns()).noneMatch(turn -> turn.body().toString().contains("planted note"));
        assertThat(model.turns()).noneMatch(turn -> turn.model().equals("planted"));
        assertThat(projectFolder().resolve("sandbox/login")).isDirectoryNotContaining("glob:**/home*");
    }

    private Stream<String> sent(String header) {
        return model.requests().stream()
                .filter(request -> request.method().equals("POST"))
                .map(request -> request.header(header).orElse(""));
    }
}
