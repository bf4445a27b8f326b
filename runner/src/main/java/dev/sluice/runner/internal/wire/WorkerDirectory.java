package dev.sluice.runner.internal.wire;

import java.util.Set;

/** Where an engine finds its workers. A failure is a {@link dev.sluice.port.ServiceException}. */
public interface WorkerDirectory extends AutoCloseable {
    /** The workers that have announced themselves and not left. Some may be dead. */
    Set<String> workers();

    WorkerApi api(String worker);

    /** Takes a worker off the list. One that is alive announces itself again. */
    void forget(String worker);

    @Override
    void close();
}
