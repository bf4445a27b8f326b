package dev.sluice.runner.internal.log;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** One stream of a job's agent or of a hook. It is read a stretch at a time, at a cost that its length doesn't change. */
public final class LogFile {
    static final String OUTPUT = "stdout";

    private static final int TEXT_SPAN = 128 << 10;

    /** Events take many more bytes for what they tell. */
    private static final int EVENT_SPAN = 512 << 10;

    /** The start of a file, which shows whether it holds events. */
    private static final int OPENING = 16 << 10;

    /** How far before a stretch the call is looked for whose result is in it. */
    private static final int LOOK_BACK = 128 << 10;

    private static final LogEntry REWRITTEN =
            LogEntry.of(Kind.NOTICE, "", "The file was rewritten here, so some lines may be missing or repeated", "");

    interface Reading<T> {
        T from(OpenLog log) throws IOException;
    }

    final LogSecrets secrets;
    final boolean growing;
    private final Path path;
    private final String hook;

    /** The hook is empty for the agent's own streams. */
    LogFile(Path path, String hook, boolean growing, LogSecrets secrets) {
        this.path = path;
        this.hook = hook;
        this.growing = growing;
        this.secrets = secrets;
    }

    /** Unique among the job's files, such as {@code stdout} or {@code beforeRun-stderr}. */
    public String name() {
        return (isHooks() ? hook + "-" : "") + path.getFileName();
    }

    public String title() {
        if (isHooks()) {
            return hook + " hook" + (path.endsWith(OUTPUT) ? "" : ", standard error");
        }
        return isAgentsOutput() ? "Output" : "Standard error";
    }

    public boolean isHooks() {
        return !hook.isEmpty();
    }

    public boolean isAgentsOutput() {
        return name().equals(OUTPUT);
    }

    /** In bytes. A missing file is empty. */
    public long size() {
        return path.toFile().length();
    }

    public boolean holdsEvents() {
        return open(log -> reader(log).sawEvent(), false);
    }

    public Stretch after(Place place) {
        return open(
                log -> {
                    if (growing && log.endsBefore(place)) {
                        return Stretch.empty(place, log.size);
                    }
                    OptionalLong found = log.find(place);
                    long from = found.isPresent() ? found.getAsLong() : log.findOrGuess(place);
                    EntryReader reader = reader(log);
                    long to = log.endAfter(from, span(reader));
                    return read(log, reader, from, to, found.isPresent() ? List.of() : List.of(REWRITTEN));
                },
                Stretch.empty(place, 0));
    }

    public Stretch before(Place place) {
        return open(log -> endingAt(log, log.findOrGuess(place)), Stretch.empty(Place.START, 0));
    }

    /** The stretch that starts about so many bytes into the file. */
    public Stretch at(long offset) {
        return after(open(log -> log.place(log.cutBefore(offset)), Place.START));
    }

    public Stretch last() {
        return open(log -> endingAt(log, log.cutBefore(log.size)), Stretch.empty(Place.START, 0));
    }

    <T> T open(Reading<T> reading, T ifMissing) {
        try (FileChannel channel = FileChannel.open(path)) {
            return reading.from(new OpenLog(channel, secrets.known));
        } catch (NoSuchFileException notWrittenOrCleanedUp) {
            return ifMissing;
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    /** What follows the last whole line. */
    String rest(OpenLog log, long from) throws IOException {
        return log.text(from, growing ? log.outsideSecrets(log.size) : log.size);
    }

    private Stretch endingAt(OpenLog log, long to) throws IOException {
        EntryReader reader = reader(log);
        return read(log, reader, log.cutBefore(to - span(reader)), to, List.of());
    }

    private Stretch read(OpenLog log, EntryReader reader, long from, long to, List<LogEntry> lead) throws IOException {
        if (reader.sawEvent()) {
            reader.skim(log.text(Math.max(0, from - LOOK_BACK), from));
        }
        List<LogEntry> entries = new ArrayList<>(lead);
        entries.addAll(reader.read(log.text(from, to)));
        boolean last = log.endAfter(to, TEXT_SPAN) == to;
        String rest = last ? secrets.unfinished(rest(log, to)) : "";
        boolean eventOnItsWay = growing && isAgentsOutput() && rest.startsWith("{\"");
        return new Stretch(
                log.place(from), log.place(to), entries, last, eventOnItsWay ? List.of() : reader.read(rest), log.size);
    }

    /** One that knows whether the file holds events, and no call. */
    private EntryReader reader(OpenLog log) throws IOException {
        EntryReader reader = new EntryReader(secrets, isAgentsOutput());
        reader.recognise(log.text(0, OPENING));
        return reader;
    }

    private static int span(EntryReader reader) {
        return reader.sawEvent() ? EVENT_SPAN : TEXT_SPAN;
    }
}
