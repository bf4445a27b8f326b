package dev.sluice.runner.internal.bridge;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** {@code java -jar bridge.jar TERMS PROGRAM [ARGUMENT...]} holds one conversation, with the prompt on standard input. */
public final class BridgeMain {
    private BridgeMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        // Standard error is the job's, and the SDK's log would quote whole messages.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        Printer printer = new Printer(System.out);
        // What the program was saying when the job was ended may explain why.
        Runtime.getRuntime().addShutdownHook(new Thread(printer::endPassage));
        System.exit(run(List.of(args), System.in, printer, System.err));
    }

    /** Returns the exit status, which is the program's own if it died. */
    static int run(List<String> arguments, InputStream prompt, Printer printer, PrintStream errors)
            throws IOException, InterruptedException {
        Terms terms = new ObjectMapper().readValue(arguments.get(0), Terms.class);
        String text = new String(prompt.readAllBytes(), StandardCharsets.UTF_8);
        Program program;
        try {
            program = new Program(arguments.subList(1, arguments.size()), terms.directory(), errors);
        } catch (IOException e) {
            printer.end(Ending.UNFIT, "the agent's program couldn't be found or run: " + e.getMessage());
            return 1;
        }
        try {
            return new Conversation(terms, program, printer).hold(text);
        } finally {
            program.end();
        }
    }
}
