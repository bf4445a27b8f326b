package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a store reaches its repository, and what a failure to do so means. */
record Connection(Store store, RemoteUrl address) {
    private static final Pattern NO_LOGIN = Pattern.compile(
            "(?i)authentication (failed|required)|authorization error|could not read (username|password)"
                    + "|credentials for \\S+ not found|permission denied|permission to .* denied|access denied"
                    + "|returned error: 40[13]|host key verification failed");
    private static final Pattern NO_REPOSITORY = Pattern.compile("(?i)does not appear to be a git repository"
            + "|not a git repository|repository.* not found|returned error: 404|dubious ownership|is this a git repository"
            + "|unable to find remote helper|transport '.*' not allowed|strange (host|path)name");
    private static final Duration BRIEF = Duration.ofMinutes(2);
    private static final String TAGS = "+refs/tags/*:refs/tags/*";

    /** Git that knows the repository as {@code origin}, and has the login for it. That may expire, so use it at once. */
    Git git() {
        Path refusals = store.folder().resolve("refusals");
        // A command that is still running only makes its mark again.
        Disk.children(refusals).forEach(Disk::delete);
        return withLimits(
                address.reach(store.git(), refusals.resolve(UUID.randomUUID().toString())));
    }

    /** The same for a command that stays on this machine, and so mustn't depend on a login. */
    Git offline() {
        return withLimits(address.asOrigin(store.git()));
    }

    private Git withLimits(Git unlimited) {
        Git git = unlimited.setting("http.lowSpeedLimit", "1").setting("http.lowSpeedTime", "120");
        String ssh = store.operator()
                .get("core.sshcommand")
                .orElse("ssh -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=30");
        // What the environment says of ssh outranks core.sshCommand.
        return git.hasVariable("GIT_SSH") || git.hasVariable("GIT_SSH_COMMAND")
                ? git
                : git.variable("GIT_SSH_COMMAND", ssh);
    }

    String list(String... arguments) {
        return checked(git().within(BRIEF).attempt("ls-remote", List.of(arguments)))
                .text();
    }

    /** Each branch's tip, without fetching. */
    Map<String, String> heads() {
        return list("--heads", "origin")
                .lines()
                .map(line -> line.split("\trefs/heads/", 2))
                .collect(Collectors.toMap(parts -> parts[1], parts -> parts[0]));
    }

    /** Fetches these and the tags, from which builds take their version. The caller holds the store's lock for fetching. */
    GitResult fetch(List<String> refspecs) {
        List.of("refs/remotes", "refs/tags")
                .forEach(refs -> removeStaleLocks(store.folder().resolve(refs)));
        Disk.delete(store.folder().resolve("packed-refs.lock"));
        Disk.delete(store.folder().resolve("shallow.lock"));
        return git().attempt(
                        "fetch",
                        "--quiet",
                        "--prune",
                        "--no-tags",
                        "--no-write-fetch-head",
                        "--no-recurse-submodules",
                        "--update-shallow",
                        "--refmap=",
                        "origin",
                        TAGS,
                        refspecs);
    }

    /** Only a fetch locks these refs, and none is running. */
    private static void removeStaleLocks(Path folder) {
        for (Path child : Disk.children(folder)) {
            if (child.toString().endsWith(".lock")) {
                Disk.delete(child);
            } else {
                removeStaleLocks(child);
            }
        }
    }

    GitResult checked(GitResult result) {
        if (result.succeeded()) {
            address.login().noteAccepted();
            return result;
        }
        String said = " (git said: " + reason(result) + ")";
        if (result.error().contains("mismatched algorithms")) {
            throw store.settings()
                    .needsMending(address + " names its objects by SHA-256, which Sluice doesn't support");
        }
        boolean hidden = NO_REPOSITORY.matcher(result.error()).find();
        boolean refused = hidden || NO_LOGIN.matcher(result.error()).find();
        // A token that was just issued may take some seconds to reach the git server.
        if (!refused || address.login().noteRefused()) {
            throw new ServiceException(
                    ServiceException.Kind.UNAVAILABLE, "can't " + result.command() + " with " + address + said);
        }
        // A worker only reads, and shouldn't be given more.
        String right = List.of("fetch", "ls-remote").contains(result.command()) ? "read" : "read and push";
        store.settings().forget();
        throw Login.failure(
                ServiceException.Kind.UNAUTHORIZED,
                hidden
                        ? "can't find a git repository at " + address
                                + ": check the project's repo, and that your login may see it" + said
                        : address + " refused git's login: give the forge's token, or your own git credentials,"
                                + " the right to " + right + " there" + said);
    }

    String reason(GitResult result) {
        return new GitResult(
                        result.command(),
                        result.exit(),
                        result.output(),
                        address.login().redact(result.error()))
                .reason();
    }
}
