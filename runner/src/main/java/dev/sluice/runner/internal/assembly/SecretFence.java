package dev.sluice.runner.internal.assembly;

import dev.sluice.port.Board;
import dev.sluice.port.Chat;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeGate;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.job.JobRecords;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.secret.Fenced;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the engine and all that it calls, and lets no known secret through in either direction. What the engine
 * never learns it can't store, log, show or put in a prompt; what it stored before a secret was known isn't posted.
 */
final class SecretFence {
    private static final List<Class<?>> PORTS = List.of(
            Board.class, Forge.class, Chat.class, MergeGate.class, Branches.class, Jobs.class, JobRecords.class);

    /** The calls that take prose as a bare string. Elsewhere such a string is a name, which must arrive as it is. */
    private static final Set<String> POSTS = Set.of("comment", "reply", "fileFollowUp", "merge", "send", "ask");

    private final KnownSecrets secrets;
    private final ServiceLocks serviceLocks;

    /** The engine tells by identity that projects share a service. */
    private final IdentityHashMap<Object, Object> fenced = new IdentityHashMap<>();

    SecretFence(KnownSecrets secrets, ServiceLocks serviceLocks) {
        this.secrets = secrets;
        this.serviceLocks = serviceLocks;
    }

    ServiceLocks serviceLocks() {
        return serviceLocks;
    }

    KnownSecrets secrets() {
        return secrets;
    }

    /** For a part that several projects or engines may share. */
    synchronized <T> T aroundShared(Class<T> port, T part) {
        return port.cast(fenced.computeIfAbsent(part, any -> around(port, part)));
    }

    <T> T around(Class<T> port, T part) {
        Class<?>[] ports = Stream.concat(PORTS.stream().filter(each -> each.isInstance(part)), Stream.of(Fenced.class))
                .toArray(Class<?>[]::new);
        return port.cast(Proxy.newProxyInstance(
                SecretFence.class.getClassLoader(), ports, (proxy, method, arguments) -> switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "fencedClass" -> part.getClass();
                    default -> call(part, method, arguments == null ? new Object[0] : arguments);
                }));
    }

    private @Nullable Object call(Object part, Method method, Object[] arguments) throws Throwable {
        for (int i = 0; i < arguments.length; i++) {
            if (!(arguments[i] instanceof String) || POSTS.contains(method.getName())) {
                arguments[i] = secrets.redactAll(arguments[i]);
            }
        }
        try {
            Object result = serviceLocks.invoke(part, method, arguments);
            return result == null ? null : secrets.redactAll(result);
        } catch (InvocationTargetException e) {
            throw withoutSecrets(e.getTargetException());
        }
    }

    /** A checked exception can't pass a proxy as it is, so it becomes the outage that it would count as. */
    Throwable withoutSecrets(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        boolean isClean = secrets.redact(trace.toString()).contentEquals(trace.getBuffer());
        if (isClean && (failure instanceof RuntimeException || failure instanceof Error)) {
            return failure;
        }
        if (failure instanceof ServiceException known) {
            String message = secrets.redact(String.valueOf(known.getMessage()));
            return known.retryAfter()
                    .map(wait -> ServiceException.rateLimited(message, wait))
                    .orElseGet(() -> new ServiceException(known.kind(), message));
        }
        return new ServiceException(ServiceException.Kind.UNAVAILABLE, secrets.redact(failure.toString()));
    }
}
