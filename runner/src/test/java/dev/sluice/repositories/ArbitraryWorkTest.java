package dev.sluice.repositories;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An agent does arbitrary things to its worktree. Either a fresh clone of main then has the files that it left, or the ticket
 * stopped, named each file that its branch lacks, and kept the worktree. {@code -Dsluice.worktrees=N} tries N seeds.
 */
class ArbitraryWorkTest {
    private static final String HOOKS_LINE = "hook=1\n";
    private static final List<String> PATHS =
            List.of("a", "b.txt", "d", "d/c", "d/e/f", "web/app", "with space", "x.secret", "db.secret", "README.md");

    /** In each, $P and $Q are paths, and $N is a number of its own. None may stop a ticket. */
    private static final List<String> HARMLESS = List.of(
            "mkdir -p \"$(dirname \"$P\")\"; echo $N > \"$P\"",
            "mkdir -p \"$(dirname \"$P\")\"; test ! -h \"$P\"; echo $N >> \"$P\"",
            "rm -rf \"$P\"",
            "rm -rf \"$P\"; mkdir -p \"$P\"; echo $N > \"$P/in\"",
            "chmod +x \"$P\"",
            "rm -rf \"$P\"; ln -s \"nowhere $N\" \"$P\"",
            "rm -rf d; ln -s web d",
            "rm -rf \"$P\"; git init -q \"$P\"; echo $N > \"$P/in\"",
            "git init -q web; echo $N > web/app; git -C web add -A; git -C web commit -qm Scaffold",
            "git init -q d; git init -q d/e; echo $N > d/e/f",
            "echo '* text=auto export-ignore' >> .gitattributes",
            "echo \"*.txt filter=crypt\" >> .gitattributes",
            "sed \"1s/.*/first=$N/\" settings.ini > t; mv t settings.ini",
            "echo last=$N >> settings.ini",
            "echo $N > build.log",
            "printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push",
            "git add -A",
            "git add -A; git commit -qm \"Step $N\"",
            "git add -A; git commit -qm \"Step $N\"",
            "git reset -q origin/main",
            "git reset -q --soft origin/main",
            "git update-index --assume-unchanged \"$P\"",
            "git gc -q --prune=now",
            "rm -rf .git; git init -q",
            "echo torn > .git/index");

    private static final List<String> RISKY = List.of(
            "mv \"$P\" \"$Q\"",
            "git reset -q --hard",
            "git reset -q --hard HEAD~",
            "git commit -qa --amend -m \"Amended $N\"",
            "git clean -ffdq",
            "git stash -qu",
            "git stash -q; git stash pop -q",
            "git checkout -qb side$N; echo $N > side; git add side; git commit -qm Side; git checkout -q -",
            "echo \"\\\"$P\\\" working-tree-encoding=UTF-16\" >> .gitattributes",
            "echo \"\\\"$P\\\" -filter\" >> .gitattributes",
            "echo '* filter=mine' > d/.gitattributes; git config filter.mine.clean rev",
            "rm .gitattributes",
            "echo $N >> made.cfg",
            "echo only=$N > settings.ini",
            "rm settings.ini",
            "echo $N > lib/lib.txt",
            "echo $N > lib/new; git -C lib add -A; git -C lib commit -qm Inside",
            "mkdir .GIT; echo $N > .GIT/x",
            "git worktree add -q --detach linked; echo $N > linked/mine");

    @TempDir
    Path temp;

    static LongStream seeds() {
        return LongStream.rangeClosed(Long.getLong("sluice.firstWorktree", 1), Long.getLong("sluice.worktrees", 30));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whatTheAgentLeftIsMergedOrNamed(long seed) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        boolean harmless = seed % 3 == 0;
        String script = script(random, harmless);
        Map<String, String> left = new TreeMap<>();
        Hooks hooks = Hooks.builder()
                .afterCreate("printf 'hook=1\\n' >> settings.ini; echo made > made.cfg")
                .build();
        try (Rig rig = new Rig(temp, new LocalDesk(), project -> project.hooks(hooks))) {
            furnish(rig.repo);
            rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS)).always(Stage.DEVELOP, assignment -> {
                if (left.isEmpty()) {
                    shell(assignment.worktree(), script);
                    left.putAll(files(assignment.worktree()));
                }
                return Answer.of(Verdict.DONE);
            });

            String key = rig.add("Do things", "Todo");

            String story = script + "\n" + rig.status(key).waitingFor().orElse("");
            if (rig.state(key).equals("pr_open")) {
                rig.forge().merge(rig.pr(key).number());
                assertThat(differences(left, clone(rig.repo.url(), "main")))
                        .as(story)
                        .isEmpty();
                assertThat(rig.repo.git("log", "-p", "main", "--", "settings.ini", "made.cfg"))
                        .as(story)
                        .doesNotContain("+" + HOOKS_LINE, "+made");
            } else {
                assertThat(harmless).as(story).isFalse();
                assertThat(rig.state(key)).as(story).isEqualTo("failed");
                assertStoppedWell(rig, key, left, story);
            }
        }
    }

    private void assertStoppedWell(Rig rig, String key, Map<String, String> left, String story) {
        Path project = rig.state.resolve("projects/" + Rig.PROJECT);
        String said = String.join("\n", rig.alerts);
        Set<String> missing = differences(
                left,
                clone(project.resolve("clone.git").toString(), rig.status(key).branch()));
        assertThat(rig.repo.hasBranch(rig.status(key).branch())).as(story).isFalse();
        assertThat(missing)
                .as(story)
                .allMatch(path -> said.contains(path) || said.contains(path.replaceFirst("^(lib|linked)/.*", "$1")));
        if (!missing.isEmpty()) {
            assertThat(files(project.resolve("worktrees/agent+t-1"))).as(story).isEqualTo(left);
        }
    }

    private static String script(Random random, boolean harmless) {
        StringBuilder script = new StringBuilder();
        for (int step = 1, steps = 4 + random.nextInt(9); step <= steps; step++) {
            List<String> actions = harmless || random.nextInt(5) > 0 ? HARMLESS : RISKY;
            script.append("N=%d P='%s' Q='%s' sh -ec %s || true\n"
                    .formatted(
                            step, pick(random, PATHS), pick(random, PATHS), Invocation.quote(pick(random, actions))));
        }
        return script + "echo done > done";
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Gives the repository a submodule, a file that the hook edits, and a filter in which base64 stands for a cipher. */
    private void furnish(TestRepository repo) {
        TestRepository.bare(temp.resolve("lib.git")).commit("main", "lib.txt", "lib\n");
        shell(temp, """
                git config --global user.name Person; git config --global user.email person@example.com
                git config --global protocol.file.allow always
                git clone -q shop.git first; cd first; git submodule add -q ../lib.git lib
                echo '*.secret filter=crypt' > .gitattributes; echo password | base64 > db.secret; echo '*.log' > .gitignore
                printf 'a=1\\nb=1\\nc=1\\n' > settings.ini; git add -A; git commit -qm Furnish
                echo more >> README.md; git commit -qam More; git push -q
                """);
        repo.git("config", "filter.crypt.clean", "base64");
        repo.git("config", "filter.crypt.smudge", "base64 -d");
    }

    private Map<String, String> clone(String url, String branch) {
        shell(
                temp,
                "git clone -q -c filter.crypt.smudge='base64 -d' -b " + branch + " " + url + " fresh; cd fresh;"
                        + " git remote set-url origin ../shop.git; git submodule update -q --init");
        return files(temp.resolve("fresh"));
    }

    private static Set<String> differences(Map<String, String> one, Map<String, String> other) {
        return Stream.concat(one.keySet().stream(), other.keySet().stream())
                .filter(path -> !Objects.equals(one.get(path), other.get(path)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Read from the disk, with no help from git. What is ignored or is the hook's alone is left out. */
    private static Map<String, String> files(Path root) {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path file : all.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                String path = root.relativize(file).toString();
                if (!path.matches("(.*/)?\\.git(/.*)?|.*\\.log")) {
                    files.put(
                            path,
                            Files.isSymbolicLink(file)
                                    ? "link to " + Files.readSymbolicLink(file)
                                    : Files.isExecutable(file) + " "
                                            + Files.readString(file, StandardCharsets.ISO_8859_1)
                                                    .replace(HOOKS_LINE, ""));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        files.remove("made.cfg", "false made\n");
        return files;
    }

    private void shell(Path folder, String script) {
        Shell.run(
                folder,
                Map.of(
                        "GIT_CONFIG_GLOBAL",
                        temp.resolve("gitconfig").toString(),
                        "GIT_CONFIG_NOSYSTEM",
                        "1",
                        "GIT_CEILING_DIRECTORIES",
                        temp.toString()),
                script);
    }
}
