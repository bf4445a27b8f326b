package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The operator's folders in which an agent can put files, by a job or by a merge. Those mustn't choose what a job sees. */
record Changeable(List<Path> folders) {
    static Changeable of(Sandbox settings, Operator operator) {
        return new Changeable(
                Stream.concat(operator.checkouts(), settings.write().stream().map(BoxView::real))
                        .toList());
    }

    boolean holds(Path path) {
        return folders.stream().anyMatch(folder -> path.startsWith(folder) && !path.equals(folder));
    }

    /** Whether the way to a path leads through a link in one of these folders. */
    boolean misleads(Path path) {
        return Way.to(path).links().keySet().stream().anyMatch(this::holds);
    }
}
