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
public record Safeguard(String command, Path folder, boolean seesFolder, List<String> variables) {
    public static Safeguard inCheckout(String command, Path checkout, List<String> variables) {
        return new Safeguard(command, checkout, true, variables);
    }

    public static Safeguard inOperatorsFolder(String command, Path folder, List<String> variables) {
        return new Safeguard(command, folder, false, variables);
    }

    /** It finds one of the operator's folders empty but for its programs. */
    public Needs.Builder needs(Confiner confiner) {
        return seesFolder
                ? confiner.needsOfScript(Purpose.OPERATE, command, folder)
                : Needs.of(Purpose.OPERATE)
                        .programs(confiner.scriptPaths(Optional.of(folder)).programs(command));
    }
}
