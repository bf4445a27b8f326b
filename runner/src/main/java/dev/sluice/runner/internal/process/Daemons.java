package dev.sluice.runner.internal.process;

import java.util.concurrent.ThreadFactory;

/** Threads that don't keep a process from ending. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
