package dev.sluice.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The CPU seconds that a running engine has used. It reads {@code /proc}, so it needs Linux. */
final class Cpu {
    private static final double TICKS_PER_SECOND = 100;

    private Cpu() {}

    /** Waits for half a second in which the engine has hardly worked. */
    static double atRest(Process engine) throws Exception {
        double earlier = Double.NEGATIVE_INFINITY;
        while (of(engine) - earlier > 0.03 || engine.children().findAny().isPresent()) {
            earlier = of(engine);
            Thread.sleep(500);
        }
        return of(engine);
    }

    /** The engine's own time, and that of its and this process's children that have ended. */
    static double of(Process engine) throws IOException {
        return withChildren(engine) + seconds(ProcessHandle.current().pid(), 16, 17);
    }

    /** The process's own time, and that of its children that have ended. */
    static double withChildren(Process process) throws IOException {
        return seconds(process.pid(), 14, 17);
    }

    /** Fields are numbered as in proc(5). The second, the program's name, may hold spaces. */
    private static double seconds(long pid, int firstField, int lastField) throws IOException {
        String stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return IntStream.rangeClosed(firstField, lastField)
                        .mapToLong(field -> Long.parseLong(fields[field - 3]))
                        .sum()
                / TICKS_PER_SECOND;
    }
}
