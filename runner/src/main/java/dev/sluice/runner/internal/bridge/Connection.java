package dev.sluice.runner.internal.bridge;

import com.agentclientprotocol.sdk.json.TypeRef;
import com.agentclientprotocol.sdk.spec.AcpClientSession;
import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Sends the program requests, and waits for each reply. What comes back is read as a tree: the SDK's types lack a turn's usage
 * and a session's options, and fail on a kind of tool or update that is newer than they are.
 */
final class Connection {
    private static final TypeRef<JsonNode> TREE = new TypeRef<>() {};

    /** The supervisor keeps the deadline. */
    private static final Duration NEVER = Duration.ofDays(3650);

    private final Program program;
    private final AcpClientSession session;

    /** The program stopped speaking before it replied. */
    static final class Gone extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** No call would work with the program as it is configured. */
    static final class Unfit extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unfit(String reason) {
            super("the agent's program " + reason);
        }
    }

    Connection(Program program, Listener listener) {
        this.program = program;
        AcpClientSession.RequestHandler<?> permit =
                request -> Mono.fromCallable(() -> listener.permit(program.unmarshalFrom(request, TREE)));
        AcpClientSession.NotificationHandler update =
                notification -> Mono.fromRunnable(() -> listener.update(program.unmarshalFrom(notification, TREE)));
        this.session = new AcpClientSession(
                NEVER,
                program,
                Map.of(AcpSchema.METHOD_SESSION_REQUEST_PERMISSION, permit),
                Map.of(AcpSchema.METHOD_SESSION_UPDATE, update),
                Function.identity());
    }

    CompletableFuture<JsonNode> send(String method, Object request) {
        return session.sendRequest(method, request, TREE).toFuture();
    }

    /** Throws the SDK's {@code AcpError} if the reply is one. */
    JsonNode await(CompletableFuture<JsonNode> reply) {
        try {
            CompletableFuture.anyOf(reply, program.gone()).join();
            if (!reply.isDone()) {
                throw new Gone();
            }
            return reply.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof AcpClientSession.AcpError error ? error : e;
        }
    }

    /** For a request that calls no model. */
    JsonNode ask(String method, Object request, long seconds) {
        try {
            return await(send(method, request).orTimeout(seconds, TimeUnit.SECONDS));
        } catch (CompletionException e) {
            if (e.getCause() instanceof TimeoutException) {
                throw new Unfit("didn't answer the Agent Client Protocol's " + method + " within " + seconds
                        + " seconds. Check that its command has the argument for that protocol, such as --acp.");
            }
            throw e;
        }
    }

    void cancel(String id) {
        session.sendNotification(AcpSchema.METHOD_SESSION_CANCEL, new AcpSchema.CancelNotification(id))
                .subscribe();
    }
}
