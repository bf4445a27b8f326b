package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.SluiceException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The answers that were last used, up to a total weight. Threads that ask the same question share one piece of work. */
final class Memo<K, V> {
    /** A page asks several times a second, and mustn't start work that has just timed out again each time. */
    private static final Duration FAILURE_LIFE = Duration.ofMinutes(1);

    private final int capacity;
    private final ToIntFunction<V> weigher;
    private final Map<K, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);

    Memo(int capacity, ToIntFunction<V> weigher) {
        this.capacity = capacity;
        this.weigher = weigher;
    }

    V get(K key, Supplier<V> work) {
        return slot(key).get(work);
    }

    private synchronized Slot slot(K key) {
        Slot wanted = slots.computeIfAbsent(key, any -> new Slot());
        long weight = slots.values().stream().mapToLong(slot -> slot.weight).sum();
        for (Iterator<Slot> oldest = slots.values().iterator(); weight > capacity && slots.size() > 1; ) {
            weight -= oldest.next().weight;
            oldest.remove();
        }
        return wanted;
    }

    private final class Slot {
        volatile int weight = 1;
        private @Nullable V answer;
        private @Nullable ServiceException failure;
        private long failedAt;

        synchronized V get(Supplier<V> work) {
            if (answer != null) {
                return answer;
            }
            if (failure == null || System.nanoTime() - failedAt > FAILURE_LIFE.toNanos()) {
                try {
                    V found = work.get();
                    answer = found;
                    weight = 1 + weigher.applyAsInt(found);
                    return found;
                } catch (ServiceException e) {
                    failure = e;
                    failedAt = System.nanoTime();
                }
            }
            throw new SluiceException(String.valueOf(failure.getMessage()), failure);
        }
    }
}
