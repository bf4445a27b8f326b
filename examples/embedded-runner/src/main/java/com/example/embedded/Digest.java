package com.example.embedded;

import dev.sluice.Sluice;
import dev.sluice.runner.Diff;
import java.util.List;

/** What a ticket changed, for a page of our own. */
public final class Digest {
    private Digest() {}

    public static List<String> changedFiles(Sluice sluice, String key) {
        return sluice.change("shop", key).diff().stream()
                .flatMap(diff -> diff.files().stream())
                .map(Diff.File::path)
                .toList();
    }
}
