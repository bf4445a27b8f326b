package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every exchange with the project's repository. */
final class Remote {
    private static final Duration BRIEF = Duration.ofMinutes(2);

    private static final Pattern NO_LOGIN = Pattern.compile(
            "(?i)authentication failed|could not read (username|password)"
                    + "|permission denied|permission to .* denied|access denied|returned error: 40[13]|host key verification failed");
    private static final Pattern NO_REPOSITORY = Pattern.compile("(?i)does not appear to be a git repository"
            + "|not a git repository|repository.* not found|returned error: 404|dubious ownership|is this a git repository"
            + "|unable to find remote helper|transport '.*' not allowed|strange (host|path)name");
    private static final Pattern PASSING_REFUSAL = Pattern.compile(
            "(?i)cannot lock|failed to (update|lock)|unable to (create|migrate)|unpacker error|internal (server )?error");

    /** A branch named {@code agent} leaves no room for {@code agent/t-1}. */
    private static final String NAME_TAKEN = "exists; cannot create";

    private final Store store;
    private final Address address;
    private final Locks locks;
    private final Optional<String> configuredBase;

    Remote(Store store, Address address, Locks locks, Optional<String> configuredBase) {
        this.store = store;
        this.address = address;
        this.locks = locks;
        this.configuredBase = configuredBase;
    }

    /** The default branch is asked for once: in a person's working copy, it is whichever they have checked out. */
    String base() {
        return configuredBase.map(Names::branch).or(this::rememberedBase).orElseGet(() -> {
            store.mend();
            String base = defaultBranch();
            Disk.replace(baseFile(), address + "\n" + base);
            return base;
        });
    }

    private Path baseFile() {
        return store.folder().resolve("sluice-base");
    }

    private Optional<String> rememberedBase() {
        String prefix = address + "\n";
        return Disk.read(baseFile())
                .filter(text -> text.startsWith(prefix))
                .map(text -> text.substring(prefix.length()));
    }

    private String defaultBranch() {
        Matcher head = Pattern.compile("(?m)^ref: refs/heads/(\\S+)\tHEAD$")
                .matcher(checked(git().within(BRIEF).attempt("ls-remote", "--symref", "origin", "HEAD"))
                        .text());
        if (head.find()) {
            return Names.branch(head.group(1));
        }
        Set<String> branches = heads().keySet();
        return Stream.concat(Stream.of("main", "master"), branches.size() == 1 ? branches.stream() : Stream.empty())
                .filter(branches::contains)
                .findFirst()
                .orElseThrow(() -> needsMending(
                        branches.isEmpty()
                                ? address + " has no commits: make a first one"
                                : address + " has no default branch: name one as the project's base"));
    }

    /** Each branch's tip, without fetching. */
    Map<String, String> heads() {
        Map<String, String> heads = new HashMap<>();
        checked(git().within(BRIEF).attempt("ls-remote", "--heads", "origin"))
                .text()
                .lines()
                .map(line -> line.split("\trefs/heads/", 2))
                .forEach(parts -> heads.put(parts[1], parts[0]));
        return heads;
    }

    /** The tips of the base and of one branch, at one moment. */
    record Tips(String base, Optional<String> branch) {}

    Tips fetch(String branch) {
        String base = base();
        // A pattern may match nothing, whereas the name of a missing branch would fail the whole fetch.
        String pattern = "+refs/heads/" + branch + "*:" + Mark.FETCHED.of(branch) + "*";
        return locks.holding(".fetch", () -> {
            fetch(base, branch.equals(base) ? List.of() : List.of(pattern));
            return new Tips(store.get(Mark.FETCHED, base).orElseThrow(), store.get(Mark.FETCHED, branch));
        });
    }

    private void fetch(String base, List<String> others) {
        removeStaleLocks(store.folder().resolve("refs/remotes"));
        Disk.delete(store.folder().resolve("packed-refs.lock"));
        Disk.delete(store.folder().resolve("shallow.lock"));
        List<String> command = new ArrayList<>(List.of(
                "fetch",
                "--quiet",
                "--prune",
                "--no-tags",
                "--no-write-fetch-head",
                "--no-recurse-submodules",
                "--update-shallow",
                "--refmap=",
                "origin",
                "+refs/heads/" + base + ":" + Mark.FETCHED.of(base)));
        command.addAll(others);
        GitResult result = git().attempt(new byte[0], command);
        if (result.error().contains("couldn't find remote ref")) {
            Disk.delete(baseFile());
            throw needsMending(
                    address + " has no branch " + base + ": create it, or name another as the project's base");
        }
        checked(result);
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

    /** The base's tip as last fetched. */
    String baseTip() {
        String base = base();
        return store.get(Mark.FETCHED, base).orElseGet(() -> fetch(base).base());
    }

    /** Adds to a branch. False if someone else moved it first. */
    boolean push(String commit, String branch) {
        return push(branch, List.of("origin", commit + ":refs/heads/" + Names.branch(branch)));
    }

    /** Deletes a branch. False if it is no longer at {@code head}. */
    boolean delete(String branch, String head) {
        String ref = "refs/heads/" + Names.branch(branch);
        return push(branch, List.of("--force-with-lease=" + ref + ":" + Names.commit(head), "origin", ":" + ref));
    }

    void rehearsePush(String commit) {
        String branch = "agent/access-check";
        push(branch, List.of("--dry-run", "origin", commit + ":refs/heads/" + branch));
    }

    private boolean push(String branch, List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of("push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"));
        command.addAll(arguments);
        GitResult result = git().attempt(new byte[0], command);
        String refusal = result.text()
                .lines()
                .filter(line -> line.startsWith("!"))
                .findFirst()
                .orElse("");
        if (refusal.contains("[rejected]")) {
            return false;
        }
        if (refusal.contains("[remote rejected]")) {
            String why =
                    Prose.line(address.redact(refusal.substring(refusal.indexOf(']') + 1)), 300) + " " + reason(result);
            throw new ServiceException(
                    PASSING_REFUSAL.matcher(why).find() && !why.contains(NAME_TAKEN)
                            ? ServiceException.Kind.UNAVAILABLE
                            : ServiceException.Kind.REJECTED,
                    address + " refused the push to " + branch + " " + why);
        }
        return checked(result).succeeded();
    }

    private Git git() {
        Git git = address.reach(store.git()).setting("http.lowSpeedLimit", "1").setting("http.lowSpeedTime", "120");
        return store.operator().choosesSsh()
                ? git
                : git.variable(
                        "GIT_SSH_COMMAND", "ssh -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=30");
    }

    private GitResult checked(GitResult result) {
        if (result.succeeded()) {
            return result;
        }
        String said = " (git said: " + reason(result) + ")";
        if (NO_REPOSITORY.matcher(result.error()).find()) {
            throw needsMending("can't find a git repository at " + address
                    + ": check the project's repo, and that your login may see it" + said);
        }
        if (NO_LOGIN.matcher(result.error()).find()) {
            throw needsMending(address + " refused git's login: give the forge's token, or your own git credentials,"
                    + " the right to read and push there" + said);
        }
        throw new ServiceException(
                ServiceException.Kind.UNAVAILABLE, "can't " + result.command() + " with " + address + said);
    }

    private String reason(GitResult result) {
        return new GitResult(result.command(), result.exit(), result.output(), address.redact(result.error())).reason();
    }

    private static ServiceException needsMending(String message) {
        return new ServiceException(ServiceException.Kind.UNAUTHORIZED, message);
    }
}
