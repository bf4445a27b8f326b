package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Supervised;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnswersTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{`verdict`:`needs_human`,`text`:`a\\nb`,`tokens`:12,`costUsd`:0.5}",
                "\uFEFF{\r\n `verdict`: `needs_human`,\r\n `text`: `a\r\nb`, `tokens`: 12, `costUsd`: 0.5\r\n}\r\n",
                "{`Verdict`:` Needs Human `,`TEXT`:`a\nb `,`tokens`:`12`,`cost_usd`:`.50`,}",
                "{`verdict`:`NEEDS-HUMAN`,`text`:`a\\nb`,`tokens`:12.0,`costUsd`:5e-1,`error`:null,`lane`:``,`findings`:null,`mine`:1}",
                "~~~json\n{`verdict`:`needsHuman`,`text`:`a\\nb`,`tokens`:12,`costUsd`:0.5,`error`:false}\n~~~\n"
            })
    void anAnswerAsScriptsWriteItMeansTheSameAsACleanOne(String written) {
        assertThat(Answers.parse(Stage.PLAN, written.replace('`', '"').replace('~', '`')))
                .isEqualTo(Answer.builder()
                        .verdict(Verdict.NEEDS_HUMAN)
                        .text("a\nb")
                        .tokens(12)
                        .costUsd(0.5)
                        .build());
    }

    @Test
    void aLongQuestionIsKeptWhole() {
        String question = "Which of these?\n\n```sql\nSELECT 1;\n```\n".repeat(5000) + "The last one?";
        String written = "```json\n{\"verdict\": \"needs_human\", \"text\": \"" + question + "\"}\n```";

        assertThat(Answers.validate(Stage.PLAN, Answers.parse(Stage.PLAN, written))
                        .text())
                .isEqualTo(question);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            REVIEW | ^ ^                                                      | is empty
            REVIEW | pass                                                     | isn't one JSON object
            REVIEW | [`pass`]                                                 | isn't a JSON object
            REVIEW | {`verdict`:`fail`} {`verdict`:`pass`}                    | isn't one JSON object
            REVIEW | {`verdict`:`fail`,`verdict`:`pass`}                      | Duplicate
            REVIEW | {`verdict`:`fail`,`Verdict`:`pass`}                      | 'Verdict' twice
            REVIEW | {`text`:`pass`}                                          | no verdict
            REVIEW | {`verdict`:`done`}                                       | one of pass, fail, not 'done'
            REVIEW | {`verdict`:`fail`,`findings`:[{}]}                       | no title
            REVIEW | {`verdict`:`fail`,`findings`:[{`title`:`a`,`blocking`:`maybe`}]} | true or false
            REVIEW | {`verdict`:`pass`,`tokens`:-5}                           | out of range
            REVIEW | {`verdict`:`pass`,`costUsd`:`1,5`}                       | must be a number
            PLAN   | {`verdict`:`planned`,`lane`:`huge`}                      | small, standard, risky
            """)
    void anAmbiguousOrWrongAnswerSaysWhatIsWrong(Stage stage, String written, String reason) {
        Answer answer = parse(stage, written);

        assertThat(answer.failure()).contains(Failure.SCHEMA_INVALID);
        assertThat(answer.text()).contains(reason);
    }

    @Test
    void aFindingBlocksIfItSaysSoOrElseIfTheReviewFailed() {
        String findings =
                "`findings`:[`a`,{`title`:`b`,`detail`:`why`,`blocking`:`No`},{`title`:`c`,`blocking`:true}]}";

        assertThat(parse(Stage.REVIEW, "{`verdict`:`fail`," + findings).findings())
                .containsExactly(
                        new Finding("a", "", true), new Finding("b", "why", false), new Finding("c", "", true));
        assertThat(parse(Stage.REVIEW, "{`verdict`:`pass`," + findings).findings())
                .extracting(Finding::blocking)
                .containsExactly(false, false, true);
    }

    @Test
    void aFindingsPlaceIsOptionalAndOneThatMakesNoSenseIsLeftOut() {
        String findings = "{`title`:`a`,`file`:` a.py `,`line`:12},{`title`:`b`,`File`:`b.py`,`line`:`L3-9`},"
                + "{`title`:`c`,`file`:`c.py`,`line`:-1},{`title`:`d`,`file`:null,`line`:4}";

        assertThat(parse(Stage.REVIEW, "{`verdict`:`fail`,`findings`:[" + findings + "]}")
                        .findings())
                .extracting(finding -> finding.place().orElse(""))
                .containsExactly("a.py:12", "b.py:3", "c.py", "");
    }

    @Test
    void aPlansLaneIsStandardUnlessNamed() {
        assertThat(parse(Stage.PLAN, "{`verdict`:`planned`}").lane()).isEqualTo(Lane.STANDARD);
        assertThat(parse(Stage.PLAN, "{`verdict`:`planned`,`lane`:`Risky`}").lane())
                .isEqualTo(Lane.RISKY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`2026-03-01T10:00:00Z`",
                "`2026-03-01 12:00:00+0200`",
                "1772359200",
                "`1772359200`",
                "1772359200000",
                "1772359200.0"
            })
    void aResetTimeMayBeADateOrACount(String time) {
        assertThat(parse(Stage.DEVELOP, "{`error`:`rate_limit`,`resetsAt`:" + time + "}")
                        .resetsAt())
                .contains(Instant.parse("2026-03-01T10:00:00Z"));
    }

    @Test
    void anAnswerMayBeOneMegabyteAndNoMore() throws IOException {
        String answer = "{\"verdict\":\"done\"}";
        Path file =
                Files.writeString(root.resolve("answer"), answer + " ".repeat(Answers.LIMIT_BYTES - answer.length()));
        assertThat(Answers.read(Stage.DEVELOP, file)).contains(Answer.of(Verdict.DONE));

        Files.writeString(file, " ", StandardOpenOption.APPEND);
        assertThat(Answers.read(Stage.DEVELOP, file).orElseThrow().text()).contains("limit of 1 MB");
        Answer inCode = Answer.builder()
                .verdict(Verdict.DONE)
                .text("é".repeat(Answers.LIMIT_BYTES / 2 + 1))
                .build();
        assertThat(Answers.validate(Stage.DEVELOP, inCode).text()).contains("limit of 1 MB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BILLING        | {`error`:`billing`,`tokens`:3}                  | 1
            OVER_BUDGET    | {`error`:`over_budget`,`tokens`:3}              | 0
            NETWORK        | {`error`:`Network`,`verdict`:`done`,`tokens`:3} | 0
            AGENT_ERROR    | {`error`:`disk on fire`,`tokens`:3}             | 0
            AGENT_ERROR    | {`verdict`:`done`,`tokens`:3}                   | 1
            AGENT_ERROR    | {`tokens`:3}                                    | 127
            SCHEMA_INVALID | {`tokens`:3}                                    | 0
            """)
    void aCommandsErrorOutranksItsExitStatusWhichOutranksItsVerdict(Failure expected, String written, int status)
            throws IOException {
        Answer answer = commandEnding(status, "answer.json", written);

        assertThat(answer.failure()).contains(expected);
        assertThat(answer.tokens()).isEqualTo(3);
    }

    @Test
    void aCommandThatWritesNoAnswerIsToldWhereItBelongs() throws IOException {
        assertThat(commandEnding(0, "stdout", "{`verdict`:`done`}"))
                .isEqualTo(Answer.failed(Failure.SCHEMA_INVALID, "the agent wrote no answer to $SLUICE_ANSWER"));
    }

    private Answer commandEnding(int status, String file, String written) throws IOException {
        Files.writeString(root.resolve(file), written.replace('`', '"'));
        return Dialect.of(AgentProgram.Type.COMMAND)
                .answer(new Ended(
                        Stage.DEVELOP, new Supervised(root), new Exit(Exit.Cause.EXITED, status), Instant.EPOCH));
    }

    private static Answer parse(Stage stage, String written) {
        return Answers.parse(stage, written.replace('`', '"'));
    }
}
