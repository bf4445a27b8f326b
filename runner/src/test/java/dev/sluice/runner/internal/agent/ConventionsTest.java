package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TestRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConventionsTest {
    @TempDir
    Path root;

    @Test
    void importsAreExpandedWithinTheRepositoryOnly() {
        String conventions = gather("""
                echo outside >../note.md; mkdir docs; ln -s ../../note.md docs/link.md
                printf '\\357\\273\\277@docs/rules.md\\r\\nSee @docs/two\\\\ words.md, not `@docs/quoted.md` or me@docs/quoted.md\\r\\n' >CLAUDE.md
                echo "@../note.md @docs/link.md @$PWD/../note.md @~/note.md @/docs/quoted.md" >>CLAUDE.md
                echo 'Use tabs. @deeper.md' >docs/rules.md; echo 'Wrap at 80. @../CLAUDE.md' >docs/deeper.md
                echo Be brief. >'docs/two words.md'; echo unwanted >docs/quoted.md
                """);

        assertThat(conventions)
                .containsOnlyOnce("Use tabs.")
                .contains("Wrap at 80.", "Be brief.")
                .doesNotContain("outside", "unwanted", "\r", "\uFEFF");
    }

    @Test
    void eachFileIsGivenOnceWithWhatItConcerns() {
        String conventions = gather("""
                mkdir -p web api docs node_modules/x .claude shared
                echo Be kind. >Agents.md; ln -s Agents.md CLAUDE.md; printf 'GITCRYPT\\0unwanted' >CLAUDE.local.md
                echo Use React. >web/CLAUDE.md; echo unwanted >api/AGENTS.md; echo Use REST. >api/AGENTS.override.md
                echo unwanted >docs/agents.md; echo unwanted >node_modules/x/AGENTS.md
                printf -- '---\\npaths:\\n  - "**/*.sql"\\n---\\nNo stars.' >shared/sql.md; ln -s ../shared .claude/rules
                """);

        assertThat(conventions)
                .containsOnlyOnce("Be kind.")
                .contains("From web/CLAUDE.md, for what is under web/:\n\nUse React.", "Use REST.")
                .containsSubsequence("From .claude/rules/sql.md, for the paths", "**/*.sql", "No stars.")
                .doesNotContain("unwanted");
    }

    @Test
    void whatDoesNotFitIsCopiedAndNamed() {
        String conventions = gather("""
                echo Be kind. >AGENTS.md
                for part in a b c; do mkdir $part; yes "Rule of $part." | head -n 2500 >$part/AGENTS.md; done
                """);

        Path copy = root.resolve("base/c/AGENTS.md");
        assertThat(conventions)
                .contains("Be kind.", "Rule of b.", copy.toString())
                .doesNotContain("Rule of c.");
        assertThat(copy).content().contains("Rule of c.");
    }

    @Test
    void aLinkedSkillIsCopiedWithItsScripts() {
        String conventions = gather("""
                mkdir -p tools/pack .agents/skills; ln -s ../../tools/pack .agents/skills/pack; ln -s loop .agents/skills/loop
                printf -- '---\\ndescription: >\\n  Packs: boxes\\n  and bags\\n---\\nRun it.' >tools/pack/SKILL.md
                echo true >tools/pack/run.sh; chmod +x tools/pack/run.sh
                """);

        Path copy = root.resolve("base/.agents/skills/pack");
        assertThat(conventions).contains(copy + "/SKILL.md: Packs: boxes and bags");
        assertThat(copy.resolve("run.sh")).isExecutable();
    }

    private String gather(String script) {
        TestRepository repository = TestRepository.checkedOut(root.resolve("shop"));
        Shell.run(repository.folder(), Map.of(), script);
        repository.git("add", "--all");
        repository.git("commit", "--message=Add conventions");
        Clone clone = new Clone(
                root.resolve("state"),
                repository.url(),
                Optional.empty(),
                List.of(),
                Optional::empty,
                KnownSecrets.NONE);
        clone.refresh("agent/t-1", Set.of());
        return Conventions.gather(clone.baseFiles(), root, true);
    }
}
