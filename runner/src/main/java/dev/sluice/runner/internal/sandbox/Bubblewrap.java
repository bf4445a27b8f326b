package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The program that makes sandboxes, and whether it can on this machine. */
public final class Bubblewrap {
    /** Ends a message that the sandbox can't start. */
    public static final String WAY_OUT =
            "Or set `sandbox: {enabled: false}` for the project, which lets whoever can write"
                    + " a ticket run code with your user's rights.";

    private Bubblewrap() {}

    /** Without {@code --die-with-parent}, which would cut short what a job does on SIGTERM. The supervisor ends it whole. */
    static List<String> isolation(Sandbox.Network network) {
        List<String> arguments = new ArrayList<>(List.of(
                "--unshare-user",
                "--unshare-pid",
                "--unshare-ipc",
                "--unshare-uts",
                "--unshare-cgroup-try",
                "--new-session",
                "--cap-drop",
                "ALL"));
        if (network == Sandbox.Network.PRIVATE) {
            arguments.add("--unshare-net");
        }
        arguments.addAll(SandboxUser.ofJobs().arguments());
        return arguments;
    }

    /** Why no sandbox can start here, with the remedy. It completes "the sandbox can't start: ". */
    public static Optional<String> problem(Sandbox.Network network) {
        String system = System.getProperty("os.name");
        if (!system.equals("Linux")) {
            return Optional.of(Remedy.forSystem(system));
        }
        Optional<Path> program = ProcessEnvironment.findProgram("bwrap");
        List<String> missing = new ArrayList<>();
        if (program.isEmpty()) {
            missing.add("bubblewrap");
        }
        if (network == Sandbox.Network.PRIVATE
                && ProcessEnvironment.findProgram("socat").isEmpty()) {
            missing.add("socat");
        }
        return missing.isEmpty()
                ? complaint(program.orElseThrow(), network)
                        .map(complaint -> Remedy.forRefusal(
                                complaint, BoxView.real(program.orElseThrow()), appArmorRestricts(), inContainer()))
                : Optional.of(Remedy.forMissing(missing));
    }

    private static Optional<String> complaint(Path program, Sandbox.Network network) {
        ProcessBuilder trial = new ProcessBuilder(program.toString())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        trial.command().addAll(isolation(network));
        trial.command()
                .addAll(List.of("--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"));
        trial.environment().keySet().retainAll(List.of("PATH"));
        try {
            Process process = trial.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            int status = process.onExit().join().exitValue();
            return status == 0
                    ? Optional.empty()
                    : Optional.of(output.isEmpty() ? "bwrap exited with status " + status : output);
        } catch (IOException e) {
            return Optional.of(e.getMessage() + ".");
        }
    }

    private static boolean appArmorRestricts() {
        return Disk.read(Path.of("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"))
                .filter(value -> value.startsWith("1"))
                .isPresent();
    }

    private static boolean inContainer() {
        return Stream.of("/.dockerenv", "/run/.containerenv", "/run/secrets/kubernetes.io")
                .map(Path::of)
                .anyMatch(Files::exists);
    }
}
