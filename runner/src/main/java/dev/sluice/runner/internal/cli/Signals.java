package dev.sluice.runner.internal.cli;

import dev.sluice.runner.SluiceException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns SIGTERM and SIGINT into a request to stop. A shutdown hook would do the same, but end with status 143, which a
 * service manager takes for a failure. The JDK's API for this is reached by reflection because the compiler warns of it.
 */
final class Signals {
    private Signals() {}

    /** A second signal ends the process at once. */
    static void onStop(Runnable stop) {
        AtomicBoolean asked = new AtomicBoolean();
        Runnable action = () -> {
            if (asked.getAndSet(true)) {
                Runtime.getRuntime().halt(1);
            }
            stop.run();
        };
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object handler =
                    MethodHandleProxies.asInterfaceInstance(handlerType, MethodHandles.dropArguments(run, 0, signal));
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new SluiceException("this Java can't handle signals: " + e, e);
        }
    }
}
