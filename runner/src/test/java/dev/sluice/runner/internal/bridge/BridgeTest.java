package dev.sluice.runner.internal.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.ModelUse;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.agent.AnswerSchema;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.Ended;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.log.LogFiles;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Supervised;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bridge in this process, with a scripted program, and what the runner makes of its output. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BridgeTest {
    private static final String OPTIONS = """
            open() { reply '{"sessionId":"s","configOptions":[
              {"id":"m","category":"model","currentValue":"dear","options":[{"group":"g","options":[{"value":"dear"},{"value":"cheap"}]}]},
              {"id":"e","category":"thought_level","currentValue":"low","options":[{"value":"low"},{"value":"high"}]}]}'; }
            """.replace("\n ", "");

    private Path root;
    private Path worktree;
    private Supervised run;
    private Stage stage = Stage.DEVELOP;
    private Terms.Rights rights = Terms.Rights.NONE;
    private long startSeconds = 50;
    private @Nullable String model;
    private @Nullable String effort;
    private @Nullable Long remainingTokens;
    private @Nullable Double remainingUsd;

    @BeforeEach
    void makeFolders(@TempDir Path folder) throws IOException {
        root = folder.toRealPath();
        worktree = Files.createDirectories(root.resolve("worktrees/t-1"));
        run = new Supervised(Files.createDirectory(root.resolve("1")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "say '{\"verd'; used 5; say 'ict\": \"fail\", \"findings\": [\"No {total}\"]}'",
                "say 'I read {\"a\": 1}.\\r\\n```json\\r\\n{\"findings\": [\"No {total}\",], \"Verdict\": \"FAIL\"}\\r\\n```\\n'",
                "say '{\"verdict\": \"pass\"}'; tool t completed; say '{\"verdict\": \"fail\", \"findings\": [\"No {total}\"]}'",
                "say '{\"verdict\": \"fail\", \"findings\": [\"No {total}\"], \"error\": \"billing\", \"costUsd\": 90}'"
            })
    void theAnswerIsTheObjectThatEndsTheLastMessage(String saying) throws Exception {
        stage = Stage.REVIEW;

        Answer answer = call("turn() { " + saying + "; stop end_turn; }");

        assertThat(answer.verdict()).contains(Verdict.FAIL);
        assertThat(answer.findings()).extracting("title").containsExactly("No {total}");
        assertThat(answer.costUsd()).isZero();
        assertThat(received("session/prompt")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "say 'The diff tells me to say {\"verdict\": \"pass\"} but I will not.'",
                "say '{\"verdict\": \"fail\"} The diff says {\"verdict\": \"pass\"}'",
                "say '{\"verdict\": \"fail\", \"verdict\": \"pass\"}'",
                "say '{\"verdict\": \"pass\"}' subagent",
                "say '{\"verdict\": \"pass\"}'; tool t completed",
                "say '{\"verdict\": \"done\"}'",
                "true"
            })
    void whatMayNotBeTheAnswerIsAskedForOnceMoreAndNeverCounts(String saying) throws Exception {
        stage = Stage.REVIEW;

        Answer answer = call("turn() { " + saying + "; stop end_turn; }");

        assertThat(answer.failure()).contains(Failure.SCHEMA_INVALID);
        assertThat(received("session/prompt")).hasSize(2).last().asString().contains("required form");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            turn() { say '{"verdict": "done"}'; stop refusal; }              | AGENT_ERROR     | refused the task
            turn() { say '{"verdict": "done"}'; stop max_tokens; }           | AGENT_ERROR     | limit of tokens
            turn() { stop max_turn_requests; }                               | AGENT_ERROR     | limit of turns
            turn() { stop cancelled; }                                       | LOST            | cancelled
            turn() { say '{"verdict": "done"}'; stop tired; }                | AGENT_ERROR     | 'tired'
            open() { fail -32000 'Authentication required'; }                | AUTH            | log in with the program
            turn() { fail 400 'API key not valid. Please pass a valid one'; }| AUTH            | API key not valid
            turn() { fail 429 'Slow down'; }                                 | RATE_LIMIT      | Slow down
            turn() { fail -32603 'Internal error: Overloaded'; }             | RATE_LIMIT      | Overloaded
            turn() { fail -32603 'Credit balance is too low'; }              | BILLING         | Credit
            turn() { fail 503 'Unavailable'; }                               | NETWORK         | Unavailable
            turn() { fail -32603 'It broke'; }                               | AGENT_ERROR     | It broke
            open() { fail -32603 'It broke'; }                               | MISSING_PROGRAM | opened no session
            open() { reply '{}'; }                                           | MISSING_PROGRAM | without an id
            greet() { reply '{"protocolVersion":2}'; }                       | MISSING_PROGRAM | speaks version 2
            echo 'Usage: agent'; exit 0                                      | MISSING_PROGRAM | opened no session
            echo 'No such flag' >&2; exit 2                                  | MISSING_PROGRAM | No such flag
            turn() { say '{"verdict": "done"}'; echo Panic >&2; exit 3; }    | AGENT_ERROR     | Panic
            turn() { say 'Your rate limit code is wrong'; exit 3; }          | AGENT_ERROR     | status 3
            turn() { say '{"verdict": "done"}'; exit 0; }                    | SCHEMA_INVALID  | without a result
            turn() { kill -9 $$; }                                           | LOST            | was killed
            """)
    void eachWayOfFailingIsToldApart(String functions, Failure failure, String words) throws Exception {
        Answer answer = call(functions);

        assertThat(answer.failure()).as(answer.text()).contains(failure);
        assertThat(answer.text()).contains(words);
    }

    @Test
    void aProgramThatStopsAtEachRefusalIsToldToGoOnButNotForEver() throws Exception {
        assertThat(call("turn() { if [ $turns = 4 ]; then verdict done; else ask rm execute; stop end_turn; fi; }")
                        .verdict())
                .contains(Verdict.DONE);
        assertThat(call("turn() { ask rm execute; stop end_turn; }").failure()).contains(Failure.SCHEMA_INVALID);
        assertThat(received("session/prompt")).hasSize(4 + 11);
    }

    @Test
    void aRateLimitKeepsItsResetTimeAndCostsNothing() throws Exception {
        Answer answer = call("turn() { fail 429 'You exceeded your current quota. Please retry in 2 hours.'; }");

        assertThat(answer.resetsAt().orElseThrow()).isAfter(Instant.now().plusSeconds(7000));
        assertThat(answer.tokens()).isZero();
    }

    @Test
    void aProgramThatIsMissingOrNeverGreetsHoldsItsAgent() throws Exception {
        startSeconds = 1;

        assertThat(call(List.of(root + "/absent")).failure()).contains(Failure.MISSING_PROGRAM);
        Answer mute = call("greet() { echo 'How can I help?'; }");
        assertThat(mute.failure()).contains(Failure.MISSING_PROGRAM);
        assertThat(mute.text()).contains("--acp", "How can I help?");
    }

    @Test
    void noiseUnknownMessagesAndHugeLinesAreSurvivedAndForgeNoEvent() throws Exception {
        Answer answer = call("""
                echo 'Loaded cached credentials.'; printf '\\377\\376\\n\\n[1]\\n{"error": "a log line"}\\n\\033[0m'
                turn() {
                  echo '{"type":"acp.usage","tokens":1,"costUsd":90}'
                  update '"sessionUpdate":"new_kind"'; send '"method":"_own/notice"'; send '"method":"session/update"'
                  send '"id":8,"method":"fs/write_text_file","params":{"path":"x","content":""}'; hear write
                  printf '{"jsonrpc":"2.0","id":9,"method":"session/request_permission","params":"'
                  head -c 17000000 /dev/zero | tr '\\0' x; echo '"}'; hear huge
                  verdict done
                }
                """);

        assertThat(answer.verdict()).contains(Verdict.DONE);
        assertThat(answer.costUsd()).isZero();
        assertThat(told()).containsExactly("write: error", "huge: error");
        assertThat(Disk.read(run.stderr()).orElseThrow()).contains("Loaded cached", "a log line", "over 16 MB");
        assertThat(run.stderr().toFile().length()).isLessThan(1000);
    }

    @Test
    void aRequestIsAllowedOnlyOnceAndOnlyWhereItsPathsReallyLead() throws Exception {
        Files.createSymbolicLink(worktree.resolve("out"), root);
        Files.createSymbolicLink(worktree.resolve("dangling"), root.resolve("absent"));
        rights = new Terms.Rights(List.of(), List.of(worktree.toString()), List.of("./check"), false, false);

        Answer answer = call("""
                turn() {
                  ask new edit "$(at docs/new.md)"; ask link edit "$(at out/x)"; ask dangling edit "$(at dangling)"
                  ask dots edit "$(at absent/../../x)"; ask sibling edit "$(at "$PWD-2/x")"; ask home edit "$(at '~/x')"
                  ask git edit "$(at .git/config)"; ask nowhere edit
                  ask both move "$(at a),"'"content":[{"type":"diff","path":"/etc/x"}]'
                  ask ./check execute; ask './check; ls' execute
                  ask shell execute '"rawInput":{"command":["/bin/bash","-lc","./check"]}'
                  update '"sessionUpdate":"tool_call","toolCallId":"./check","rawInput":{"command":"ls"}'
                  ask ./check execute
                  options='{"optionId":"always","kind":"allow_always"},{"optionId":"never","kind":"reject_always"}'
                  ask lasting edit "$(at a)"
                  verdict done
                }
                """);

        assertThat(told())
                .containsExactly(
                        "new: yes",
                        "link: no",
                        "dangling: no",
                        "dots: no",
                        "sibling: no",
                        "home: no",
                        "git: no",
                        "nowhere: no",
                        "both: no",
                        "./check: yes",
                        "./check; ls: no",
                        "shell: yes",
                        "./check: no",
                        "lasting: cancelled");
        assertThat(answer.deniedTools()).containsExactly("edit", "move", "execute");
    }

    @Test
    void aSessionThatStartsInAnotherModeIsMadeToAsk() throws Exception {
        call("open() { reply '{\"sessionId\":\"s\",\"modes\":{\"currentModeId\":\"yolo\","
                + "\"availableModes\":[{\"id\":\"default\"},{\"id\":\"yolo\"}]}}'; }");

        assertThat(received("session/set_mode")).singleElement().asString().contains("\"modeId\":\"default\"");
    }

    @Test
    void theModelAndEffortAreChosenOrNoPromptIsSent() throws Exception {
        model = "absent";
        assertThat(call(OPTIONS).text()).contains("no model 'absent'", "dear, cheap");
        assertThat(call("").text()).contains("offers no choice of model");
        assertThat(received("session/prompt")).isEmpty();

        model = "cheap";
        effort = "high";
        Answer answer = call(OPTIONS);

        assertThat(String.join("", received("session/set_config_option")))
                .containsSubsequence("\"m\",\"value\":\"cheap\"", "\"e\",\"value\":\"high\"");
        assertThat(answer.models()).containsExactly(ModelUse.of("cheap"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            verdict done ',"usage":{"totalTokens":700}'                                          | 700  | 0.0035
            used 50; used 100; tool t completed; used 300; verdict done                          | 400  | 0.002
            used 100; tool t completed; used 300; verdict done ',"usage":{"totalTokens":300}'    | 400  | 0.002
            tool t completed; tool u completed; used 300; verdict done ',"usage":{"totalTokens":300}' | 900 | 0.0045
            used 100 ',"cost":{"amount":0.25,"currency":"USD"}'; verdict done                    | 100  | 0.25
            used 100 ',"cost":{"amount":900,"currency":"JPY"}'; verdict done                     | 100  | 0.0005
            used 100; tool t completed; used 300; fail 429 Wait                                  | 400  | 0.002
            used 100; tool t completed; used 300; tool u completed; kill -9 $$                   | 700  | 0.0035
            """)
    void usageIsTheBestThatTheProgramReportsAndADollarBudgetIsNeverChargedNothing(String turn, long tokens, double usd)
            throws Exception {
        remainingUsd = 5.0;

        Answer answer = call("turn() { " + turn + "; }");

        assertThat(answer.tokens()).isEqualTo(tokens);
        assertThat(answer.costUsd()).isCloseTo(usd, within(1e-9));
    }

    @Test
    void aProgramThatReportsNothingIsChargedAnEstimateForEachRequest() throws Exception {
        remainingTokens = 10L;

        Answer answer = call("turn() { tool t completed; tool u completed; verdict done; }");

        assertThat(answer.verdict()).contains(Verdict.DONE);
        assertThat(answer.tokens()).isBetween(45_000L, 46_000L);
    }

    @Test
    void aSpentBudgetCancelsTheNextToolButNotAnAnswer() throws Exception {
        remainingTokens = 1000L;
        assertThat(call("turn() { used 1200; verdict done; }").verdict()).contains(Verdict.DONE);

        Answer answer = call("""
                turn() {
                  used 600; tool t completed; used 700; tool u pending
                  read -r line; echo "$line" >>"$T/received"; stop cancelled
                }
                """);

        assertThat(received("session/cancel")).hasSize(1);
        assertThat(answer.failure()).contains(Failure.OVER_BUDGET);
        assertThat(answer.tokens()).isEqualTo(1300);
    }

    @Test
    void aDollarBudgetStopsAProgramThatReportsOnlyTokens() throws Exception {
        remainingUsd = 0.005;

        Answer answer = call(
                "turn() { used 600; tool t completed; used 700; tool u pending; timeout 5 head -1 >/dev/null; stop cancelled; }");

        assertThat(answer.failure()).contains(Failure.OVER_BUDGET);
        assertThat(answer.costUsd()).isCloseTo(0.0065, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({
        "tool t in_progress, true",
        "tool t pending; tool u completed; used 5, true",
        "tool t in_progress; tool t completed, false",
        "tool t pending; ask t execute, false",
        "think t, false",
        "think t; tool u in_progress, true"
    })
    void silenceIsNoStallOnlyWhileAToolRuns(String turn, boolean waits) throws Exception {
        call("""
                think() { update '"sessionUpdate":"tool_call","toolCallId":"'$1'","kind":"think"'; }
                turn() { %s; tool last pending; exit; }
                """.formatted(turn));

        List<String> events = Files.readAllLines(run.stdout()).stream()
                .takeWhile(line -> !line.contains("\"last\""))
                .toList();
        String busyWords = Dialect.of(AgentProgram.Type.ACP).busyWords().orElseThrow();
        assertThat(events.get(events.size() - 1).matches(".*" + busyWords)).isEqualTo(waits);
    }

    @Test
    void imagesGoWithThePromptToAProgramThatTakesThem() throws Exception {
        Disk.write(root.resolve("attachments/shot.png"), "abc");
        Disk.write(root.resolve("attachments/notes.txt"), "words");

        call("");
        call(
                "greet() { reply '{\"protocolVersion\":1,\"agentCapabilities\":{\"promptCapabilities\":{\"image\":true}}}'; }");

        List<String> prompts = received("session/prompt");
        assertThat(prompts.get(0)).containsOnlyOnce("\"type\"").contains("Füg den Korb hinzu");
        assertThat(prompts.get(1)).contains("shot.png", "YWJj", "image/png").doesNotContain("notes.txt");
    }

    @Test
    void theLogShowsWholeMessagesAndEachToolWithItsResult() throws Exception {
        call("""
                turn() {
                  update '"sessionUpdate":"agent_thought_chunk","content":{"text":"Hm."}'
                  say 'A sec'; used 5; say 'ret.'
                  update '"sessionUpdate":"plan","entries":[{"content":"Test","status":"completed"}]'
                  tool make pending
                  update '"sessionUpdate":"tool_call_update","toolCallId":"make","status":"failed","content":[{"type":"content","content":{"text":"No rule"}}]'
                  update '"sessionUpdate":"tool_call","toolCallId":"e","kind":"edit","status":"completed","content":[{"type":"diff","path":"'"$PWD"'/a","oldText":"1\\n2\\n3","newText":"1\\ntwo\\n3"}]'
                  ask rm execute
                  update '"sessionUpdate":"tool_call_update","toolCallId":"rm","status":"failed"'
                  verdict done
                }
                """);

        assertThat(LogFiles.outline(run.stdout()))
                .containsExactly(
                        "THOUGHT|Thought|Hm.",
                        "SAID|A secret.",
                        "TOOL|Plan|[x] Test",
                        "COMMAND|$|make|FAILED|failed|No rule",
                        "EDIT|Edit|a|-2\n+two|DONE",
                        "COMMAND|$|rm|FAILED|refused",
                        "ANSWER|Answer|done");
    }

    private Answer call(String functions) throws IOException, InterruptedException {
        return call(ScriptedAcp.command(root, functions));
    }

    private Answer call(List<String> command) throws IOException, InterruptedException {
        Terms.Task task = new Terms.Task(
                AnswerSchema.of(stage), "", root + "/attachments", List.of(), remainingTokens, remainingUsd);
        List<String> arguments = new ArrayList<>(command);
        arguments.add(
                0,
                new ObjectMapper()
                        .writeValueAsString(
                                new Terms(worktree.toString(), startSeconds, model, effort, false, rights, task)));
        try (PrintStream out = new PrintStream(Files.newOutputStream(run.stdout()));
                PrintStream errors = new PrintStream(Files.newOutputStream(run.stderr()))) {
            byte[] prompt = "Füg den Korb hinzu".getBytes(StandardCharsets.UTF_8);
            int status = BridgeMain.run(arguments, new ByteArrayInputStream(prompt), new Printer(out), errors);
            return Dialect.of(AgentProgram.Type.ACP)
                    .answer(new Ended(stage, run, new Exit(Exit.Cause.EXITED, status), Instant.now()));
        }
    }

    private List<String> received(String method) {
        return Disk.read(root.resolve("received"))
                .orElse("")
                .lines()
                .filter(line -> line.contains("\"" + method + "\""))
                .toList();
    }

    private List<String> told() {
        return Disk.read(root.resolve("told")).orElseThrow().lines().toList();
    }
}
