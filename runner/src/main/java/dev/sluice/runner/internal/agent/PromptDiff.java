package dev.sluice.runner.internal.agent;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** A patch cut to fit a prompt. Only the largest files lose their ends, so that a lock file can't crowd out the code. */
record PromptDiff(String text, boolean cut) {
    static final PromptDiff NONE = new PromptDiff("", false);

    private static final byte[] HEADER = "diff --git ".getBytes(StandardCharsets.US_ASCII);

    /** Enough to name a file. */
    private static final int LEAST_BYTES = 300;

    static PromptDiff read(Path patch, int limit) {
        try {
            return excerpts(patch, fileSizes(patch), limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static PromptDiff excerpts(Path patch, long[] sizes, int limit) throws IOException {
        long share = Math.max(LEAST_BYTES, share(sizes, limit));
        StringBuilder text = new StringBuilder();
        long offset = 0;
        long shown = 0;
        try (RandomAccessFile content = new RandomAccessFile(patch.toFile(), "r")) {
            for (int i = 0; i < sizes.length; i++) {
                if (shown >= limit) {
                    text.append("[").append(sizes.length - i).append(" more files are left out]\n");
                    break;
                }
                byte[] part = new byte[(int) Math.min(sizes[i], share)];
                content.seek(offset);
                content.readFully(part);
                text.append(new String(part, StandardCharsets.UTF_8));
                if (part.length < sizes[i]) {
                    text.append("\n[")
                            .append(sizes[i] - part.length)
                            .append(" more bytes of this file's patch are left out]\n");
                }
                offset += sizes[i];
                shown += part.length;
            }
            return new PromptDiff(text.toString(), shown < content.length());
        }
    }

    /** The most that any one file may take for the whole to fit. */
    private static long share(long[] sizes, int limit) {
        long[] ascending = LongStream.of(sizes).sorted().toArray();
        long room = limit;
        for (int i = 0; i < ascending.length; i++) {
            long even = room / (ascending.length - i);
            if (ascending[i] > even) {
                return even;
            }
            room -= ascending[i];
        }
        return limit;
    }

    private static long[] fileSizes(Path patch) throws IOException {
        LongStream.Builder sizes = LongStream.builder();
        long size = 0;
        // How much of the header this line has begun with, or -1 once it has differed.
        int matched = 0;
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(patch))) {
            for (int next = bytes.read(); next >= 0; next = bytes.read()) {
                size++;
                if (next == '\n') {
                    matched = 0;
                } else if (matched >= 0) {
                    matched = next == HEADER[matched] ? matched + 1 : -1;
                }
                if (matched == HEADER.length) {
                    sizes.add(size - HEADER.length);
                    size = HEADER.length;
                    matched = -1;
                }
            }
        }
        return sizes.add(size).build().filter(length -> length > 0).toArray();
    }
}
