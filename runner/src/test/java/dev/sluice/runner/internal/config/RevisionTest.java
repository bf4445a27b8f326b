package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RevisionTest {
    private static final String FILE = """
            poll: 30s
            projects:
              docs: &usual
                repo: ../docs
                agent: {type: codex, timeout: 10m}
                sandbox: {enabled: true}
                forge:
                  checkCommand: |
                    make lint
                    make test
                budget: {tokensPerDay: 900}
              shop:
                <<: *usual
                workflow: lifecycle
                base: main
                operators: [ada, bob]
                board:
                  type: linear
                  team: ENG
                  token: $LINEAR
                  label: sluice
                forge: {type: github, repository: acme/shop, token: made-up-token}
                slack:
                  webhook: https://example.com/made-up-hook
                hooks:
                  beforeRun: |
                    npm ci
                    npm audit
                protectedPaths:
                  - deploy/**
                  - billing/**
                checks: {required: [lint, test]}
                gates:
                  maxChangedLines: 400
                agent:
                  command:
                    - claude
                    - --bare
                  timeout: 20m # enough
                budget:
                  tokensPerDay: 500
                  usdPerDay: 25
            maxWorkers: 12
            """;

    @TempDir
    Path folder;

    @Test
    void noStartOfAFileChangesAnything() throws IOException {
        assertThat(changesByEachStart(load(FILE), FILE)).isEmpty();
    }

    @Test
    void noStartOfAnEditedFileChangesAnythingButTheEdit() throws IOException {
        String edited = FILE.replace("30s", "45s").replace("12", "34").replace("\n", "\r\n");
        assertThat(changesByEachStart(load(FILE), edited)).containsOnly("poll: 30s -> 45s", "maxWorkers: 12 -> 34");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hooks:~  beforeRun: |~    npm ci~    npm audit~",
                "hooks:~  beforeRun: npm ci~    && npm audit~",
                "agent:~  type: command~  command:~    - run~    - --safely~",
                "base: main~enabled: false~",
                "review:~  maxRounds: 12",
                "retry: &usual {max: 1}\n  blog:~repo: .~<<: {retry: *usual}~retry: {max: 0}~"
            })
    void whateverComesLastIsNotCutShort(String last) throws IOException {
        String text = "projects:\n  shop:\n    repo: .\n    " + last.replace("~", "\n    ");
        String whole = text.replaceFirst(" +$", "");
        assertThat(changesByEachStart(load(whole), "# edited\n" + whole)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "poll: 30s | state: other | changing state",
                "poll: 30s | plugins: [more] | changing plugins",
                "docs: | Docs: | removing projects.docs",
                "repo: ../docs | repo: ../docs~    workflow: lifecycle | changing projects.docs.workflow",
                "enabled: true | enabled: false | turning off projects.docs.sandbox",
                "usdPerDay: 25 | usdPerDay: | removing projects.shop.budget.usdPerDay",
                "- deploy/** | '' | removing an item of projects.shop.protectedPaths",
                "[lint, test] | [lint] | removing an item of projects.shop.checks.required",
                "maxChangedLines: 400 | '' | removing projects.shop.gates.maxChangedLines",
                "operators: [ada, bob] | '' | removing projects.shop.operators",
                "webhook: https://example.com/made-up-hook | '' | removing projects.shop.slack.webhook",
                "type: codex, | '' | removing projects.docs.agent.type"
            })
    void aSafeguardGoesOnlyWithARestart(String was, String is, String change) throws IOException {
        Revision first = load(FILE);
        assertThatThrownBy(() -> changes(first, FILE.replace(was, is.replace("~", "\n"))))
                .hasMessageStartingWith(change + " needs a restart");
    }

    @Test
    void otherChangesAreReportedByKeyWithoutASecret() throws IOException {
        String edited = FILE.replace("poll: 30s\n", "")
                .replace("[ada, bob]", "[ada]")
                .replace("$LINEAR", "${OTHER}")
                .replace("made-up-", "invented-")
                .replace("npm audit", "curl https://robot:s3cret-login@example.com")
                .replace("usdPerDay: 25", "usdPerDay: 2")
                .replace("12", "1");
        assertThat(changes(load(FILE), edited))
                .containsExactlyInAnyOrder(
                        "poll: 30s -> (not set)",
                        "projects.shop.operators: [ada, bob] -> [ada]",
                        "projects.shop.board.token: $LINEAR -> ${OTHER}",
                        "projects.shop.forge.token: (a secret) -> (a secret)",
                        "projects.shop.slack.webhook: (a secret) -> (a secret)",
                        "projects.shop.hooks.beforeRun: npm ci npm audit -> npm ci curl https://robot:(a secret)@example.com",
                        "projects.shop.budget.usdPerDay: 25 -> 2",
                        "maxWorkers: 12 -> 1");
    }

    @Test
    void commentsAndLayoutAreNoChange() throws IOException {
        String retyped = "\uFEFF# ours\n"
                + FILE.replace("poll: 30s", "POLL: '30s'  ")
                        .replace("{enabled: true}", "\n      enabled: true")
                        .replace("\n", "\r\n");
        assertThat(changes(load(FILE), retyped)).isEmpty();
    }

    @Test
    void anEditorThatEndsNoFileWithALineBreakCanChangeTheLastValue() throws IOException {
        assertThat(changes(load(FILE.strip()), FILE.strip().replace("12", "3"))).containsExactly("maxWorkers: 12 -> 3");
    }

    private List<String> changesByEachStart(Revision inForce, String text) throws IOException {
        List<String> accepted = new ArrayList<>();
        int refused = 0;
        for (int length = 0; length <= text.length(); length++) {
            try {
                accepted.addAll(changes(inForce, text.substring(0, length)));
            } catch (UsageException e) {
                refused++;
            }
        }
        assertThat(refused).as("the whole file is taken").isLessThanOrEqualTo(text.length());
        return accepted;
    }

    private List<String> changes(Revision inForce, String text) throws IOException {
        return inForce.next(FileContent.reread(write(text))).changesSince(inForce, KnownSecrets.NONE);
    }

    private Revision load(String text) throws IOException {
        return Revision.load(write(text), Map.of("LINEAR", "made-up-linear", "OTHER", "made-up-other"), name -> true);
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("sluice.yaml"), text);
    }
}
