package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.ChatProvider;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.PluginJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServicePluginsTest extends ConfigFixture {
    private static final String PASSWORD = "correct-horse-battery";

    @BeforeEach
    void setPassword() {
        environment.put("PASSWORD", PASSWORD);
    }

    @Test
    void aProviderReadsItsOwnKeysAndItsProject() throws IOException {
        board(
                "throw options.mistake(\"saw \" + List.of(options.require(\"desk\").count(), options.label(), options.repository(), options.columns(),"
                        + " options.require(\"login\").section(\"wait\").require(\"wait\").duration()));");

        assertRefused(
                "statuses: {todo: Next}\n    forge: {type: github, repository: acme/shop, token: $TOKEN}\n"
                        + "    board: {TYPE: ' Help-Desk', Desk: '7', label: ai, login: {wait: 2m}}",
                "line 7: projects.shop.board saw [7, Optional[ai], Optional[acme/shop], [Backlog, Next, In Progress, In Review, Done], PT2M]");
    }

    @Test
    void aMistakeInAPluginsKeysIsNamedLikeAnyOther() throws IOException {
        board("options.require(\"desk\").count(); options.label(); return null;");

        assertRefused(
                "board: {type: help-desk, dessk: 7}", "line 5", "board.dessk is an unknown key. Did you mean `desk`?");
        assertRefused("board: {type: help-desk, teem: ENG}", "The keys here are type, desk");
        assertRefused("board: {type: help-desk, team: ENG}", "board.team doesn't apply to a board of type help-desk");
        assertRefused("board: {type: help-desk, desk: none}", "board.desk must be a whole number");
        assertRefused("board: {type: help-desk}", "board needs `desk`");
        assertRefused("board: {type: help-desk, desk: 7}", "needs a `label`");
        assertRefused(
                "board: {type: helpdesk}",
                "board.type must be local, ",
                "help-desk, linear or the type of a jar under `plugins`");
        assertRefused("forge: {type: help-desk}", "forge.type must be local, ");
        assertRefused("board: {type: help-desk, desk: 7, label: ai}", "line 5", "its plugin failed", "returned null");
    }

    @Test
    void twoProjectsMayNotCopyOneBoard() throws IOException {
        board("return new dev.sluice.testing.MemoryBoard();");
        String both = "board: {type: help-desk, desk: 7}\n  docs:\n    repo: .\n    board: ";

        assertRefused(
                both + "{Desk: 7, type: help-desk}", "projects.docs.board takes the same cards as projects.shop.board");
        assertThat(load(yaml(both + "{type: help-desk, desk: 8}")).projects()).hasSize(2);
    }

    @Test
    void whatAProviderThrowsLosesItsSecrets() throws IOException {
        board("throw new IllegalStateException(\"can't use \" + options.require(\"login\").secret());");

        assertRefused("board: {type: help-desk, login: $PASSWORD}", "its plugin failed", "can't use ");
    }

    @Test
    void aSecretIsGuardedEvenIfItsServiceDoesNotListIt() throws IOException {
        chat("pager");

        Project shop = load(yaml("pager: {login: $PASSWORD}")).projects().get(0);

        assertThat(shop.chats())
                .singleElement()
                .satisfies(chat -> assertThat(chat.secrets()).isEmpty());
        assertThat(ProjectSecrets.of(List.of(shop), folder, Map.of()).redact("it is " + PASSWORD))
                .doesNotContain(PASSWORD);
        assertThat(shop.toString()).doesNotContain(PASSWORD);
        assertRefused("pager: {login: $PASSWORD}\n    agent: {env: [PASSWORD]}", "passes on PASSWORD", "pager.login");
    }

    @Test
    void aCommandThatCallsNoServiceNeedsNoSecret() throws IOException {
        chat("pager");
        Path file = Files.writeString(folder.resolve("sluice.yaml"), yaml("pager: {login: $UNSET}"));

        assertThat(Config.load(file, environment, name -> false)
                        .projects()
                        .get(0)
                        .secrets())
                .isEmpty();
        assertRefused("pager: {login: $UNSET}", "pager.login reads $UNSET, which isn't set");
    }

    @Test
    void aReloadShowsNoSecretOfAPluginAndKeepsItsChat() throws IOException {
        chat("pager");
        Path file = Files.writeString(folder.resolve("sluice.yaml"), yaml("pager: {login: old}\n    base: main"));
        Revision first = Revision.load(file, environment, name -> true);

        Files.writeString(file, yaml("pager: {login: new}\n    base: main"));
        assertThat(first.next(FileContent.reread(file)).changesSince(first, new KnownSecrets(List::of)))
                .containsExactly("projects.shop.pager.login: (a secret) -> (a secret)");

        Files.writeString(file, yaml("base: main"));
        assertThatThrownBy(() -> first.next(FileContent.reread(file)))
                .hasMessageContaining("removing projects.shop.pager.login needs a restart");
    }

    @ParameterizedTest
    @CsvSource({"Slack, under the name 'Slack'", "budget, has a meaning of its own", "my/chat, must be a letter"})
    void aTypeBelongsToOneProvider(String type, String words) throws IOException {
        chat(type);

        assertRefused("", "line 1: plugins", "OwnChatProvider", words);
    }

    private void board(String create) throws IOException {
        PluginJar.service(
                folder.resolve("plugins/desk.jar"),
                BoardProvider.class,
                "help-desk",
                "desk login label scope",
                "Board create(BoardOptions options) { " + create + " }");
    }

    private void chat(String type) throws IOException {
        PluginJar.service(
                folder.resolve("plugins/pager.jar"),
                ChatProvider.class,
                type,
                "login",
                "Chat create(Options options) { options.require(\"login\").secret(); return text -> {}; }");
    }

    private static String yaml(String settings) {
        return "plugins: plugins\nprojects:\n  shop:\n    repo: .\n    " + settings + "\n";
    }

    private void assertRefused(String settings, String... words) {
        assertThatThrownBy(() -> load(yaml(settings)))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining(PASSWORD)
                .hasNoCause();
    }
}
