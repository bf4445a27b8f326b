package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.testing.PluginJar;
import dev.sluice.workflow.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PluginsTest extends ConfigFixture {
    @Test
    void aWorkflowIsFoundInAJarOrAFolderHoweverItsNameIsTyped() throws IOException {
        PluginJar.signOff(jar("Docs.JAR"), "Docs", "Docs");
        Files.writeString(jar("._Docs.jar"), "a file manager's notes");
        Files.writeString(jar("README.md"), "no jar");

        for (String plugins :
                new String[] {"my plugins", "[my plugins/Docs.JAR]", "[my plugins/, my plugins/Docs.JAR]"}) {
            assertThat(shop(plugins, "workflow: ' dOCS '")
                            .declaredWorkflow()
                            .machine()
                            .name())
                    .isEqualTo("Docs");
        }
        assertThat(shop("[]", "").declaredWorkflow().machine().name()).isEqualTo("pipeline");
        assertRefused(
                "my plugins",
                "workflow: dogs",
                "line 5: projects.shop.workflow must be pipeline, lifecycle or docs, not 'dogs'");
    }

    @Test
    void anOwnWorkflowHasItsOwnColumnsAndNoneOfABundledOnesSettings() throws IOException {
        PluginJar.signOff(jar("docs.jar"), "Docs", "docs");
        String docs = "workflow: docs\n    ";

        assertThat(shop("my plugins", docs + "statuses: {ready: Ideas, ' to SIGN': Legal}")
                        .statuses())
                .isEqualTo(Map.of(Column.READY, "Ideas", Column.IN_REVIEW, "Legal"));
        assertRefused("my plugins", docs + "statuses: {ready: A, drafts: B}", "line 6", "names the same column as");
        assertRefused("my plugins", docs + "statuses: {ready: published}", "stand for both ready and done");
        assertRefused(
                "my plugins", docs + "statuses: {todo: A}", "unknown key", "ready, inReview, done, Drafts, To sign");
        assertRefused(
                "my plugins",
                docs + "humanMoves: obey",
                "line 6",
                "belongs to the pipeline workflow, but this project runs the docs workflow");
        assertRefused("my plugins", docs + "maxDefers: 9", "belongs to the lifecycle workflow");
        assertRefused(
                "my plugins",
                docs + "board: {type: linear, team: ENG, token: $TOKEN}",
                "needs a `label`",
                "every card in Drafts");
    }

    @Test
    void aPathThatIsNoJarIsRefusedAtItsLine() throws IOException {
        Files.createDirectories(jar("empty"));
        Files.writeString(jar("broken.jar"), "<html>404</html>");

        assertRefused("\n  - my plugins/empty\n  - gone.jar", "", "line 3: plugins", "gone.jar, which doesn't exist");
        assertRefused("my plugins", "", "line 1: plugins", "broken.jar, which isn't a jar");
        assertRefused("sluice.yaml", "", "sluice.yaml, which isn't a jar");
    }

    @Test
    void aNameBelongsToOneWorkflow() throws IOException {
        PluginJar.signOff(jar("docs-1.jar"), "Docs", "docs");
        PluginJar.signOff(jar("docs-2.jar"), "Docs", "docs");
        PluginJar.signOff(jar("manuals.jar"), "Manuals", "DOCS");
        PluginJar.signOff(jar("rival.jar"), "Rival", "Pipeline");

        assertRefused("[my plugins/docs-1.jar, my plugins/docs-2.jar]", "", "Docs in docs-1.jar and docs-2.jar");
        assertRefused(
                "[my plugins/docs-1.jar, my plugins/manuals.jar]",
                "",
                "line 1",
                "both Docs and Manuals under the name 'DOCS'");
        assertRefused("my plugins/rival.jar", "", "line 1", "Rival, which calls its workflow 'pipeline'");
    }

    @Test
    void aProviderThatCannotBeUsedIsNamedWithTheReason() throws IOException {
        PluginJar.write(
                jar("throws.jar"), "Throws", "throw new IllegalStateException(\"no such row\");", entries -> {});
        PluginJar.write(jar("hollow.jar"), "Hollow", "return null;", entries -> entries.remove("Hollow.class"));
        // The eighth byte of a class file is its version.
        PluginJar.write(jar("future.jar"), "Future", "return null;", entries -> entries.get("Future.class")[7] = 120);

        assertRefused("my plugins/throws.jar", "", "line 1: plugins", "Throws", "no such row");
        assertRefused("my plugins/hollow.jar", "", "line 1: plugins", "can't be loaded", "Hollow not found");
        assertRefused("my plugins/future.jar", "", "line 1: plugins", "built for a newer Java", "Future");
    }

    private Path jar(String name) {
        return folder.resolve("my plugins").resolve(name);
    }

    private Project shop(String plugins, String settings) throws IOException {
        return load("plugins: " + plugins + "\nprojects:\n  shop:\n    repo: .\n    " + settings)
                .projects()
                .get(0);
    }

    private void assertRefused(String plugins, String settings, String... words) {
        assertThatThrownBy(() -> shop(plugins, settings))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(words);
    }
}
