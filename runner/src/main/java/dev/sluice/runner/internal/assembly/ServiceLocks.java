package dev.sluice.runner.internal.assembly;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import java.lang.reflect.Method;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one call at a time into each board, forge and chat that the projects name. An engine orders only its own calls, and
 * a diagnosis, a dry run or a person's merge may come while it runs.
 */
final class ServiceLocks {
    /** These answer from memory, and are asked on threads that mustn't wait for a slow service. */
    private static final Set<String> AT_ANY_TIME =
            Set.of("id", "claim", "quota", "secrets", "webhook", "hashCode", "toString");

    private final IdentityHashMap<Object, Lock> locks = new IdentityHashMap<>();

    ServiceLocks(List<Project> projects) {
        projects.stream()
                .flatMap(ProjectSecrets::services)
                .forEach(service -> locks.put(service, new ReentrantLock(true)));
    }

    /** The locks for other projects, which keep that of any service that these have too. */
    ServiceLocks carriedOverTo(List<Project> projects) {
        ServiceLocks next = new ServiceLocks(projects);
        next.locks.replaceAll(locks::getOrDefault);
        return next;
    }

    @Nullable
    Object invoke(Object part, Method method, Object[] arguments) throws ReflectiveOperationException {
        Lock lock = locks.get(part);
        if (lock == null || AT_ANY_TIME.contains(method.getName())) {
            return method.invoke(part, arguments);
        }
        awaitTurn(lock);
        try {
            return method.invoke(part, arguments);
        } finally {
            lock.unlock();
        }
    }

    /** Makes a call that doesn't come through the fence. */
    <T> T inTurn(Object service, Supplier<T> call) {
        Lock lock = Objects.requireNonNull(locks.get(service));
        awaitTurn(lock);
        try {
            return call.get();
        } finally {
            lock.unlock();
        }
    }

    private static void awaitTurn(Lock lock) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "the call was interrupted", e);
        }
    }
}
