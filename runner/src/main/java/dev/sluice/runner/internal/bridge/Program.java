package dev.sluice.runner.internal.bridge;

import com.agentclientprotocol.sdk.error.AcpErrorCodes;
import com.agentclientprotocol.sdk.json.AcpJsonMapper;
import com.agentclientprotocol.sdk.json.JacksonAcpJsonMapper;
import com.agentclientprotocol.sdk.json.TypeRef;
import com.agentclientprotocol.sdk.spec.AcpClientTransport;
import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCError;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCMessage;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCResponse;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;

/**
 * The agent's process, as the SDK's transport. The SDK's own stops reading at the first line that is no message, holds a line
 * of any length, and doesn't tell when the process has died.
 */
final class Program implements AcpClientTransport {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final AcpJsonMapper MAPPER = new JacksonAcpJsonMapper(JSON);
    private static final Pattern ID = Pattern.compile("\\{[^{]*\"id\" *: *(?:\"([^\"]*)\"|(\\d{1,18}))");
    private static final int LONGEST_LINE = 16 << 20;
    private static final String TOO_LONG = "a line of over " + (LONGEST_LINE >> 20) + " MB";
    private static final long GRACE_MILLIS = 2000;

    private final Process process;
    private final PrintStream errors;
    private final Thread errorCopier;
    private final CompletableFuture<Void> gone = new CompletableFuture<>();

    /** A write waits while the program doesn't read, and its output must be read meanwhile. */
    private final ExecutorService writer = Executors.newSingleThreadExecutor();

    /** What the program prints besides messages goes to {@code errors}, where it can't pass for an event. */
    Program(List<String> command, String directory, PrintStream errors) throws IOException {
        this.process =
                new ProcessBuilder(command).directory(new File(directory)).start();
        this.errors = errors;
        this.errorCopier = start(() -> process.getErrorStream().transferTo(errors));
    }

    /** Completes when all that the program will ever say has been handled. */
    CompletableFuture<Void> gone() {
        return gone;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        Consumer<JSONRPCMessage> receiver =
                message -> handler.apply(Mono.just(message)).subscribe();
        Thread reader = start(() -> {
            try {
                new Lines(
                                LONGEST_LINE,
                                line -> parse(line).ifPresentOrElse(receiver, () -> note(line)),
                                opening -> turnDown(opening, receiver))
                        .read(process.getInputStream());
            } finally {
                gone.complete(null);
            }
        });
        start(() -> {
            process.waitFor();
            // A process that it left behind may hold its output open.
            reader.join(GRACE_MILLIS);
            gone.complete(null);
        });
        return Mono.empty();
    }

    /** A banner or a terminal code may lack its line break, and so stand before a message. */
    private static Optional<JSONRPCMessage> parse(String line) {
        try {
            return Optional.of(AcpSchema.deserializeJsonRpcMessage(MAPPER, line.substring(line.indexOf('{'))))
                    .filter(message -> AcpSchema.JSONRPC_VERSION.equals(message.jsonrpc()));
        } catch (IOException | RuntimeException noMessage) {
            return Optional.empty();
        }
    }

    /** Whichever side waits for a message that is too long gets an error in its place. */
    private void turnDown(String opening, Consumer<JSONRPCMessage> receiver) {
        note("[Sluice left out " + TOO_LONG + " here]");
        Matcher id = ID.matcher(opening);
        if (id.lookingAt()) {
            JSONRPCMessage error = new JSONRPCResponse(
                    AcpSchema.JSONRPC_VERSION,
                    id.group(1) != null ? id.group(1) : (Object) Long.valueOf(id.group(2)),
                    null,
                    new JSONRPCError(AcpErrorCodes.INVALID_REQUEST, "Sluice can't read " + TOO_LONG, null));
            if (opening.contains("\"method\"")) {
                send(error);
            } else {
                receiver.accept(error);
            }
        }
    }

    private void note(String line) {
        errors.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8));
        errors.flush();
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.fromRunnable(() -> send(message));
    }

    private void send(JSONRPCMessage message) {
        // The SDK writes a block's type twice, which a strict program refuses. A tree holds it once.
        byte[] line = (JSON.valueToTree(message) + "\n").getBytes(StandardCharsets.UTF_8);
        writer.execute(quietly(() -> {
            OutputStream input = process.getOutputStream();
            input.write(line);
            input.flush();
        }));
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return MAPPER.convertValue(data == null ? JSON.createObjectNode() : data, type);
    }

    /** The end of its input tells the program to exit. */
    @Override
    public Mono<Void> closeGracefully() {
        return Mono.fromRunnable(
                () -> writer.execute(quietly(() -> process.getOutputStream().close())));
    }

    /** The status of a program that has stopped speaking, or 1 if it doesn't exit. */
    int status() throws InterruptedException {
        return process.waitFor(GRACE_MILLIS, TimeUnit.MILLISECONDS) ? process.exitValue() : 1;
    }

    /** Gives the program a moment to tidy up. The supervisor ends whatever is left. */
    void end() throws InterruptedException {
        close();
        if (process.waitFor(GRACE_MILLIS, TimeUnit.MILLISECONDS)) {
            errorCopier.join(GRACE_MILLIS);
        }
        process.toHandle().destroy();
        writer.shutdown();
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private static Thread start(Work work) {
        Thread thread = new Thread(quietly(work));
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static Runnable quietly(Work work) {
        return () -> {
            try {
                work.run();
            } catch (IOException | InterruptedException closed) {
                // The program is gone, and its status says more.
            }
        };
    }
}
