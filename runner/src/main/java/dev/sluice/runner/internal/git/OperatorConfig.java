package dev.sluice.runner.internal.git;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What Sluice takes from the operator's git settings: who commits and how, filters, LFS, submodules' addresses and ssh. */
final class OperatorConfig {
    private static final String WANTED = "^(user\\.(name|email|signingkey)|commit\\.gpgsign|gpg\\..*|format\\.signoff"
            + "|core\\.sshcommand|filter\\..*|lfs\\..*|submodule\\..*\\.url|remote\\..*\\.url)$";

    /** A repository of the operator's. Only a working copy has {@code files}. */
    record Local(Path gitFolder, Path attributes, Optional<Path> files, Map<String, String> settings) {
        static Optional<Local> around(Git git) {
            List<String> paths = git.attempt(
                            "rev-parse",
                            "--path-format=absolute",
                            "--git-dir",
                            "--git-path",
                            "info/attributes",
                            "--show-toplevel")
                    .lines();
            return paths.size() < 2
                    ? Optional.empty()
                    : Optional.of(new Local(
                            Path.of(paths.get(0)),
                            Path.of(paths.get(1)),
                            paths.stream().skip(2).findFirst().map(Path::of),
                            list(git, List.of("--local"))));
        }

        boolean isCloneOf(RemoteUrl address) {
            return settings.entrySet().stream()
                    .anyMatch(setting -> setting.getKey().startsWith("remote.")
                            && Repository.identify(setting.getValue()).equals(address.identity()));
        }
    }

    private final Map<String, String> settings = new TreeMap<>();
    private final Optional<Local> repository;
    private final Optional<Local> local;

    /**
     * The settings of a repository on this machine outrank the global ones. So do those of a clone of it that holds the state
     * folder, which is where someone whose repository is on a forge has unlocked git-crypt.
     */
    OperatorConfig(RemoteUrl address, Git inClone, Optional<Git> inRepository, Git besideState) {
        this.repository = inRepository.flatMap(Local::around);
        this.local = repository
                .filter(found -> found.files().isPresent())
                .or(() -> Local.around(besideState).filter(found -> found.isCloneOf(address)))
                .or(() -> repository);
        settings.putAll(list(inClone, List.of()));
        Stream.concat(repository.stream(), local.stream()).forEach(found -> settings.putAll(found.settings()));
        settings.putIfAbsent("user.name", "Sluice");
        if (!inClone.hasVariable("EMAIL")) {
            settings.putIfAbsent("user.email", "sluice@localhost");
        }
    }

    private static Map<String, String> list(Git git, List<String> scope) {
        return GitConfig.parse(git.attempt("config", scope, "--includes", "-z", "--get-regexp", WANTED));
    }

    /** The operator's repository whose filters, and their keys, Sluice uses. */
    Optional<Local> local() {
        return local;
    }

    /** The project's repository, if it is a working copy, where HEAD is whichever branch its owner has checked out. */
    Optional<Local> workingCopy() {
        return repository.filter(
                found -> found.files().isPresent() || found.gitFolder().endsWith(".git"));
    }

    Map<String, String> identity() {
        return matching("(user|commit|gpg|format)\\..*");
    }

    Map<String, String> matching(String names) {
        Map<String, String> found = new TreeMap<>(settings);
        found.keySet().removeIf(name -> !name.matches(names));
        return found;
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    boolean isOn(String name) {
        return settings.getOrDefault(name, "false").matches("(?i)true|yes|on|1");
    }
}
