package dev.sluice.runner.internal.log;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFileTest {
    private static final String TOKEN = "made-up/\"value\"-1";
    private static final String PEM = "first-line-of-it\nsecond-line-of-it";
    private static final KnownSecrets SECRETS =
            new KnownSecrets(() -> List.of(new Secret("$TOKEN", TOKEN), new Secret("$PEM", PEM)));

    private static final String BEGUN = "{'type':'thread.started'}\n";

    private Path stdout;

    @BeforeEach
    void nameTheFile(@TempDir Path dir) throws IOException {
        stdout = Files.createDirectory(dir.resolve("1")).resolve("stdout");
    }

    @Test
    void plainTextIsWhatATerminalWouldLeave() throws IOException {
        print("\uFEFF\033[1;31mred\033[0m\r\n\n 10%\r 50%\r100%\r\nspin|\b/\033[2K\033[1Gdone\007\n"
                + "\033]8;;http://a.example\033\\link\033]8;;\007\n{\"type\":\"error\",\"code\":7}\n\tend");

        assertThat(text(LogFiles.entries(file(false))))
                .isEqualTo("red\n\n100%\ndone\nlink\n{\"type\":\"error\",\"code\":7}\n\tend");
    }

    @Test
    void retriesLimitsAndWhatIsUnknownOrBrokenAreAllShown() throws IOException {
        events("""
                {'type':'system','subtype':'api_retry','attempt':1,'max_retries':10,'retry_delay_ms':1900,'error_status':529,'error':'overloaded'}
                {'type':'rate_limit_event','rate_limit_info':{'status':'allowed'}}
                {'type':'rate_limit_event','rate_limit_info':{'status':'rejected'}}
                {'type':'error','message':'Reconnecting... 1/5'}
                {'type':'system','subtype':'novelty'}
                {'type':'assistant','message':7}
                {'type':'item.completed','item':{'type':'novelty'}}
                a wrapper speaks
                {'type':'result','subtype':'error_max_turns'}
                {'type':'assistant','mess""");

        assertThat(LogFiles.outline(stdout).stream()
                        .map(line -> line.replace('"', '\'').strip()))
                .containsExactly(
                        "WARNING|Retry|The API answered 529 (overloaded). Trying again in 2 s, attempt 1 of 10",
                        "WARNING|Rate limit|The quota is spent",
                        "WARNING|Retry|Reconnecting... 1/5",
                        "UNKNOWN|Event|system novelty|{'type':'system','subtype':'novelty'}",
                        "UNKNOWN|Event|assistant|{'type':'assistant','message':7}",
                        "UNKNOWN|Event|item.completed novelty|{'type':'item.completed','item':{'type':'novelty'}}",
                        "TEXT|a wrapper speaks",
                        "ERROR|error max turns",
                        "TEXT|{'type':'assistant','mess");
    }

    @Test
    void anEventWaitsForItsEndAndAResultFindsItsCallInAnEarlierStretch() throws IOException {
        events("""
                {'type':'assistant','message':{'content':[{'type':'tool_use','id':'a','name':'Bash','input':{'command':'make'}}]}}
                {'type':'user','message':{'content':[{'type':'tool_result',""");
        Stretch first = file(true).last();
        events("'tool_use_id':'a','is_error':true,'content':'Exit code 2\\nno rule'}]}}\n");

        assertThat(first.entries()).map(LogFiles::outline).containsExactly("COMMAND|$|make|OPEN");
        assertThat(first.unfinished()).isEmpty();
        assertThat(file(true).after(first.to()).entries())
                .map(LogFiles::outline)
                .containsExactly("COMMAND|$|make|FAILED|exit 2|no rule");
    }

    @Test
    void aLongOutputWithAHugeLineIsWholeInEitherDirectionAndNoCutSplitsASecretOrACharacter() throws IOException {
        String output = numbered(20_000, " " + PEM) + ("é€" + TOKEN).repeat(210_000) + "\n" + numbered(9_000, "");
        print(output);
        String expected = output.replace(PEM, "$PEM").replace(TOKEN, "$TOKEN");

        Stretch stretch = file(false).last();
        StringBuilder backwards = new StringBuilder(text(stretch.entries()));
        while (!stretch.first()) {
            stretch = file(false).before(Place.parse(stretch.from().toString()).orElseThrow());
            backwards.insert(0, text(stretch.entries()));
        }

        assertThat(List.of(backwards.toString(), text(LogFiles.entries(file(false))), LogFiles.raw(file(false))))
                .map(expected::equals)
                .containsOnly(true);
    }

    @Test
    void theEndOfAHugeFileIsReadWithoutTheRest() throws IOException {
        try (RandomAccessFile log = new RandomAccessFile(stdout.toFile(), "rw")) {
            log.seek(300L << 30);
            log.write("\nthe end\n".getBytes(StandardCharsets.UTF_8));
        }

        assertThat(text(file(false).last().entries())).isEqualTo("\nthe end\n");
    }

    @Test
    void noPartOfASecretShowsWhileItIsBeingPrinted() throws IOException {
        Place place = Place.START;
        StringBuilder seen = new StringBuilder();
        for (int letter : ("a " + TOKEN + "\n" + PEM + " b\n").chars().toArray()) {
            print(Character.toString(letter));
            Stretch stretch = file(true).after(place);
            place = stretch.to();
            seen.append(text(stretch.entries()));

            assertThat("a $TOKEN\n$PEM b\n").startsWith(seen + text(stretch.unfinished()));
        }
        assertThat(seen).hasToString("a $TOKEN\n$PEM b\n");
    }

    @Test
    void aSecretIsHiddenBehindEscapesColoursAndFragments() throws IOException {
        events(BEGUN + """
                {'type':'item.completed','item':{'type':'agent_message','text':'\\u006dade-up\\/\\'value\\'-1'}}
                {'type':'item.completed','item':{'type':'agent_message','text':'{\\'verdict\\':\\'done\\',\\'text\\':\\'made-up/\\\\\\'value\\\\\\'-1\\'}'}}
                {'type':'item.completed','item':{'type':'agent_message','text':'made-\\u001b[31mup/\\'value\\'-1'}}
                {'type':'stream_event','event':{'type':'content_block_delta','delta':{'text':'See made-up/\\'val'}}}
                {'type':'stream_event','event':{'type':'content_block_delta','delta':{'text':'ue\\'-1'}}}
                {'type':'stream_event','event':{'type':'content_block_stop'}}
                {'type':'stream_event','event':{'type':'content_block_delta','delta':{'text':'harmless'}}}
                {'type':'stream_event','event':{'type':'content_block_stop'}}
                made-\033[31mup/'value'-1
                killed at made-up/'va""");

        assertThat(LogFiles.entries(file(false)))
                .map(entry -> entry.text().strip())
                .containsExactly("$TOKEN", "$TOKEN", "$TOKEN", "$TOKEN", "killed at $TOKEN");
        String raw = LogFiles.raw(file(false));
        assertThat(raw).doesNotContain("ade-", "up/", "ue\\").contains("harmless", "left out");
        assertThat(raw.lines().filter(line -> line.startsWith("{")))
                .allMatch(line -> Events.parse(line).isPresent());
    }

    @Test
    void aPlaceIsFoundAgainOnceTheFilesSecretsAreTakenOut() throws IOException {
        print(numbered(500, " " + TOKEN));
        Place place = file(true).last().to();
        print("the last line\n");
        Files.writeString(stdout, SECRETS.redact(Files.readString(stdout)));

        assertThat(file(false).after(place).entries()).map(LogEntry::text).containsExactly("the last line\n");

        Files.writeString(stdout, "something else\n");
        assertThat(file(false).after(place).entries().get(0).subject()).contains("rewritten");
    }

    private LogFile file(boolean running) {
        return LogFiles.of(stdout, running, SECRETS);
    }

    private void events(String singleQuoted) throws IOException {
        print(singleQuoted.replace('\'', '"'));
    }

    private void print(String text) throws IOException {
        Files.writeString(stdout, text, CREATE, APPEND);
    }

    private static String numbered(int lines, String ending) {
        return IntStream.range(0, lines)
                .mapToObj(n -> "line " + n + ending + "\n")
                .collect(Collectors.joining());
    }

    private static String text(List<LogEntry> entries) {
        return entries.stream().map(LogEntry::text).collect(Collectors.joining());
    }
}
