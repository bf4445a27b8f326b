package dev.sluice.adapters.internal;

import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Splits what is too much for one request. */
public final class Batches {
    private Batches() {}

    public static <T> List<List<T>> of(Collection<T> all, int size) {
        List<T> list = List.copyOf(all);
        return IntStream.iterate(0, from -> from < list.size(), from -> from + size)
                .mapToObj(from -> list.subList(from, Math.min(list.size(), from + size)))
                .toList();
    }
}
