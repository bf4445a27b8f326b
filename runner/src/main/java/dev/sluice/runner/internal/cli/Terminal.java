package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.RedactingStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Help.Ansi;

/** The process's surroundings. Everything printed passes a filter, so that it holds no known secret and no ticket or agent can drive the terminal. */
final class Terminal {
    enum Colour {
        BOLD(1),
        DIM(2),
        RED(31),
        GREEN(32),
        YELLOW(33),
        CYAN(36);

        private final int code;

        Colour(int code) {
            this.code = code;
        }
    }

    private final InputStream in;
    private final OutputStream givenOut;
    private final OutputStream givenErr;
    private final RedactingStream safeOut;
    private final RedactingStream safeErr;
    private final PrintWriter rawOut;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean coloured;
    private final Map<String, String> environment;
    private final Path folder;
    private final Consumer<Runnable> stopRequests;
    private KnownSecrets hidden = KnownSecrets.NONE;

    /**
     * @param stopRequests takes an action, and runs it when the process is asked to stop
     */
    Terminal(
            InputStream in,
            OutputStream out,
            OutputStream err,
            boolean coloured,
            Map<String, String> environment,
            Path folder,
            Consumer<Runnable> stopRequests) {
        this.in = in;
        this.givenOut = out;
        this.givenErr = err;
        this.safeOut = filtered(out);
        this.safeErr = filtered(err);
        this.rawOut = writer(out);
        this.out = writer(safeOut);
        this.err = writer(safeErr);
        this.coloured = coloured;
        this.environment = environment;
        this.folder = folder;
        this.stopRequests = stopRequests;
    }

    static Terminal ofProcess(Path folder) {
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Ansi.AUTO.enabled(),
                System.getenv(),
                folder.toAbsolutePath(),
                Signals::onStop);
    }

    private static RedactingStream filtered(OutputStream stream) {
        return new RedactingStream(new EscapeFilter(new BufferedOutputStream(stream)), KnownSecrets.NONE);
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(stream, true, StandardCharsets.UTF_8);
    }

    void hide(KnownSecrets secrets) {
        hidden = secrets;
        safeOut.hide(secrets);
        safeErr.hide(secrets);
    }

    KnownSecrets hidden() {
        return hidden;
    }

    /** Whether standard output goes to a terminal, and not to a pipe or a file that may be kept. */
    boolean showsOut() {
        return Tty.is(givenOut);
    }

    boolean showsErr() {
        return Tty.is(givenErr);
    }

    /** Whether a question would be seen and answered. */
    boolean hasPerson() {
        return showsOut() && Tty.isInput();
    }

    /** Only a yes counts. It reads no further than the line, since a program that is started next may want the rest. */
    boolean confirm(String question) throws IOException {
        out.print(question + " [y/N] ");
        flush();
        StringBuilder answer = new StringBuilder();
        for (int typed = in.read(); typed >= 0 && typed != '\n'; typed = in.read()) {
            answer.append((char) typed);
        }
        return answer.toString().strip().matches("(?i)y|yes");
    }

    InputStream in() {
        return in;
    }

    PrintWriter out() {
        return out;
    }

    /** Standard output, for text that is copied from a file or a program. */
    OutputStream outBytes() {
        out.flush();
        return safeOut;
    }

    PrintWriter err() {
        return err;
    }

    void print(Colour colour, String text) {
        style(colour.code);
        out.print(text);
        style(0);
    }

    private void style(int code) {
        if (coloured) {
            flush();
            rawOut.print("\033[" + code + "m");
            rawOut.flush();
        }
    }

    Map<String, String> environment() {
        return environment;
    }

    Path folder() {
        return folder;
    }

    Path resolve(Path path) {
        return folder.resolve(path).normalize();
    }

    void onStopRequest(Runnable action) {
        stopRequests.accept(action);
    }

    void flush() {
        out.flush();
        err.flush();
        try {
            safeErr.drain();
            safeOut.drain();
        } catch (IOException closed) {
            // Nobody reads any more, as after `| head`.
        }
    }
}
