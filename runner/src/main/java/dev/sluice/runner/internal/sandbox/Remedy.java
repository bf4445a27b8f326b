package dev.sluice.runner.internal.sandbox;

import java.nio.file.Path;
import java.util.List;

/** Says why the sandbox can't start, and what mends that. */
final class Remedy {
    private static final String APPARMOR = """
            AppArmor keeps bubblewrap from making a user namespace, as Ubuntu does from 23.10 on. Allow it with:
              printf 'abi <abi/4.0>,\\nprofile bwrap %s flags=(unconfined) {\\n  userns,\\n}\\n' | sudo tee /etc/apparmor.d/bwrap
              sudo apparmor_parser -r /etc/apparmor.d/bwrap\
            """;

    private static final String CONTAINER = """
            A container's default rules forbid it. Start a Docker container with:
              --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined
            or a Podman container with --security-opt unmask=ALL.\
            """;

    private static final String NAMESPACES = """
            Outside a container, user namespaces must be allowed. Take RestrictNamespaces and ProtectKernelTunables out of \
            a systemd unit, and run:
              sudo sysctl -e -w kernel.unprivileged_userns_clone=1 user.max_user_namespaces=15000\
            """;

    private Remedy() {}

    static String forSystem(String name) {
        return "it needs Linux, and this is " + (name.startsWith("Mac") ? "macOS" : name)
                + ". Run Sluice in a Linux virtual machine, such as one of Lima's.";
    }

    static String forMissing(List<String> packages) {
        String names = String.join(" ", packages);
        return String.join(" and ", packages) + (packages.size() == 1 ? " isn't" : " aren't")
                + " on the PATH. Run `sudo apt install " + names + "`, or the same with dnf, pacman or zypper.";
    }

    /** @param restricted whether the kernel has AppArmor restrict user namespaces */
    static String forRefusal(String complaint, Path program, boolean restricted, boolean inContainer) {
        boolean soundsLikeAppArmor =
                complaint.contains("uid map: Permission denied") || complaint.contains("RTM_NEWADDR");
        String appArmor = APPARMOR.formatted(program);
        if (soundsLikeAppArmor) {
            return complaint + "\n" + appArmor + (inContainer ? "\n" + CONTAINER : "");
        }
        return complaint + "\n" + (inContainer ? CONTAINER : restricted ? appArmor : NAMESPACES + "\n" + CONTAINER);
    }
}
