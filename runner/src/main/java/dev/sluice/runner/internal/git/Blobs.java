package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads many blobs, of any size, with one process. */
final class Blobs {
    /** Gets one blob, and must read exactly its size from the stream, which can be marked and reset. */
    interface Reader {
        void read(String id, long size, InputStream content) throws IOException;
    }

    private Blobs() {}

    static void read(Store store, Collection<TreeEntry> entries, Reader reader) {
        read(store, entries.stream().map(TreeEntry::id), reader);
    }

    private static void read(Store store, Stream<String> blobs, Reader reader) {
        String ids = blobs.map(id -> id + "\n").distinct().collect(Collectors.joining());
        if (ids.isEmpty()) {
            return;
        }
        store.git()
                .read(ids.getBytes(StandardCharsets.UTF_8), List.of("cat-file", "--batch"), output -> {
                    InputStream batch = new BufferedInputStream(output);
                    for (String header = line(batch); !header.isEmpty(); header = line(batch)) {
                        String[] words = header.split(" ", -1);
                        if (words.length != 3) {
                            throw ServiceException.rejected("a blob can't be read: " + header);
                        }
                        reader.read(words[0], Long.parseLong(words[2]), batch);
                        batch.skipNBytes(1);
                    }
                })
                .orThrow();
    }

    /** By id, the text of those that are LFS pointers. */
    static Map<String, String> pointers(Store store, Collection<TreeEntry> entries) {
        return pointers(store, entries.stream().map(TreeEntry::id));
    }

    static Map<String, String> pointers(Store store, Stream<String> blobs) {
        Map<String, String> pointers = new HashMap<>();
        read(store, blobs, (id, size, content) -> {
            byte[] start = content.readNBytes((int) Math.min(size, Lfs.LARGEST_POINTER));
            content.skipNBytes(size - start.length);
            String text = new String(start, StandardCharsets.ISO_8859_1);
            Lfs.idIn(text).ifPresent(contentId -> pointers.put(id, text));
        });
        return pointers;
    }

    private static String line(InputStream batch) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = batch.read(); next >= 0 && next != '\n'; next = batch.read()) {
            line.append((char) next);
        }
        return line.toString();
    }
}
