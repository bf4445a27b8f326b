package dev.sluice.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The megabytes that a process holds. It reads {@code /proc}, so it needs Linux. */
final class Memory {
    private Memory() {}

    static double resident(Process process) throws IOException {
        return megabytes(process, "VmRSS:");
    }

    /** Without the unchanged pages of files, which processes share and the kernel can drop. */
    static double own(Process process) throws IOException {
        return megabytes(process, "RssAnon:");
    }

    private static double megabytes(Process process, String field) throws IOException {
        String line = Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                .filter(each -> each.startsWith(field))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
    }
}
