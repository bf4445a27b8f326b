package dev.sluice.runner.internal.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A shell command whose success lets a ticket go on: the preflight or the verify command.
 *
 * @param folder where it runs
 * @param seesFolder true of a checkout; one of the operator's folders is hidden
 * @param variables the names of the runner's variables that it gets
 */
public record Guard(String command, Path folder, boolean seesFolder, List<String> variables) {
    public static Guard inCheckout(String command, Path checkout, List<String> variables) {
        return new Guard(command, checkout, true, variables);
    }

    public static Guard inOperatorsFolder(String command, Path folder, List<String> variables) {
        return new Guard(command, folder, false, variables);
    }

    Optional<Path> hiddenFolder() {
        return seesFolder ? Optional.empty() : Optional.of(folder);
    }
}
