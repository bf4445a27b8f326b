package dev.sluice.lifecycle;

import dev.sluice.port.ServiceException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A real service, any of whose methods a test can stand in front of. */
final class Tampered<S> {
    /** What happens in place of a call. */
    interface Stand {
        @Nullable
        Object in(Callable<@Nullable Object> real) throws Exception;
    }

    final S service;
    private final Map<String, Stand> stands = new ConcurrentHashMap<>();
    private final List<String> calls = new CopyOnWriteArrayList<>();

    Tampered(Class<S> port, S real) {
        this.service = port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, args) -> {
                    calls.add(method.getName());
                    return stands.getOrDefault(method.getName(), Callable::call).in(() -> invoke(real, method, args));
                }));
    }

    void on(String method, Stand stand) {
        stands.put(method, stand);
    }

    void once(String method, Stand stand) {
        on(method, real -> {
            mend(method);
            return stand.in(real);
        });
    }

    void fail(String method, ServiceException.Kind kind) {
        on(method, real -> {
            throw new ServiceException(kind, method + " is broken");
        });
    }

    void mend(String method) {
        stands.remove(method);
    }

    int calls(String method) {
        return Collections.frequency(calls, method);
    }

    private static @Nullable Object invoke(Object real, Method method, Object[] args) throws Exception {
        try {
            return method.invoke(real, args);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
