package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.GitCredentials;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TestRepository;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A repository, a clone of it that sees none of the machine's git settings, and an agent played by shell scripts. */
abstract class CloneFixture {
    static final String BRANCH = "agent/t-1";
    static final String SECRET = "made-up-token-0123456789";

    @TempDir
    Path temp;

    TestRepository repo;
    Clone clone;
    Path worktree;
    String start;

    @BeforeEach
    void createRepository() {
        repo = TestRepository.bare(temp.resolve("shop.git"));
        clone = cloneOf(repo.url(), Optional.empty(), Optional.empty());
    }

    Clone cloneOf(String url, Optional<String> base, Optional<GitCredentials> credentials) {
        return cloneAsking(url, base, () -> credentials);
    }

    Clone cloneAsking(String url, Optional<String> base, Supplier<Optional<GitCredentials>> credentials) {
        return new Clone(
                project(),
                url,
                base,
                List.of(),
                credentials,
                new KnownSecrets(() -> List.of(new KnownSecrets.Secret("$NPM_TOKEN", SECRET))),
                environment());
    }

    Map<String, String> environment() {
        return Map.of(
                "GIT_CONFIG_GLOBAL", globalConfig().toString(), "GIT_CONFIG_SYSTEM", "/dev/null", "no_proxy", "*");
    }

    Path globalConfig() {
        return temp.resolve("gitconfig");
    }

    Path project() {
        return temp.resolve("state: a \"b\"");
    }

    void prepare(String... mergedHeads) {
        worktree = prepare(clone, BRANCH, Set.of(mergedHeads));
        start = clone.head(BRANCH);
    }

    /** One whole job, whose commit is returned. */
    String job(String script) {
        prepare();
        agent(script);
        assertThat(commit()).isEmpty();
        return clone.head(BRANCH);
    }

    String published(String script) {
        String commit = job(script);
        assertThat(clone.branches().publish(BRANCH, commit)).isEqualTo(commit);
        return commit;
    }

    /** Commits work that can all be kept, and returns the files with conflict markers. */
    List<String> commit() {
        Clone.Uncommitted left = clone.commitLeftovers(BRANCH, start, "Do the work");
        assertThat(left.unkept()).isEmpty();
        return left.conflicts();
    }

    /** Commits, and returns what couldn't be kept as one text. */
    String unkept() {
        return String.join(
                "\n", clone.commitLeftovers(BRANCH, start, "Do the work").unkept());
    }

    String unkeptOf(String script) {
        prepare();
        agent(script);
        return unkept();
    }

    void hook(String script) {
        agent(script);
        clone.noteHook(BRANCH, true);
    }

    /** Every reason against a push of the branch, as one text. */
    String barred() {
        return String.join("\n", clone.barred(BRANCH).reasons());
    }

    Clone restarted() {
        return cloneOf(repo.url(), Optional.empty(), Optional.empty());
    }

    /** A person's own clone of a branch, in which the script then runs. */
    String inFreshClone(String branch, String script) {
        return shell(
                temp,
                "cd $(mktemp -d ./fresh.XXXXXX); git -c protocol.file.allow=always clone -q --recursive -b " + branch
                        + " " + repo.url() + " .\n" + script);
    }

    String agent(String script) {
        return shell(worktree, script);
    }

    String shell(Path folder, String script) {
        return Shell.run(folder, environment(), script);
    }

    String inClone(String... arguments) {
        return TestRepository.gitIn(project().resolve("clone.git"), arguments);
    }

    List<String> files() {
        return inClone("ls-tree", "-r", "--name-only", BRANCH).lines().toList();
    }

    List<String> subjects() {
        return inClone("log", "--reverse", "--first-parent", "--format=%s", start + ".." + BRANCH)
                .lines()
                .toList();
    }

    String diff() {
        ByteArrayOutputStream patch = new ByteArrayOutputStream();
        clone.branches().diff(BRANCH, patch);
        return patch.toString(StandardCharsets.UTF_8);
    }

    static org.assertj.core.api.AbstractStringAssert<?> assertFails(ServiceException.Kind kind, Runnable call) {
        ServiceException failure = org.junit.jupiter.api.Assertions.assertThrows(ServiceException.class, call::run);
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
        return assertThat(failure.getMessage());
    }

    static Path prepare(Clone clone, String branch, Set<String> mergedHeads) {
        clone.refresh(branch, mergedHeads);
        return clone.checkOut(branch);
    }
}
