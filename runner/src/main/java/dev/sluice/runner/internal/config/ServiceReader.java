package dev.sluice.runner.internal.config;

import dev.sluice.github.GitHubBoard;
import dev.sluice.github.GitHubForge;
import dev.sluice.linear.LinearBoard;
import dev.sluice.port.Board;
import dev.sluice.port.Chat;
import dev.sluice.runner.Project;
import dev.sluice.runner.chat.DiscordChat;
import dev.sluice.runner.chat.SlackChat;
import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.runner.internal.rules.Scopes;
import dev.sluice.workflow.Workflow;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one project's board, forge and chats. Building them calls no service. */
final class ServiceReader {
    private static final Pattern HOSTED =
            Pattern.compile("(?:(?:https?|ssh)://[^/]+/|[^/]+@[^/]+:)([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?");

    private final Section project;
    private final Secrets secrets;
    private final boolean secretsNeeded;
    private final Project basics;
    private final Scopes scopes;

    ServiceReader(Section project, Project basics, Scopes scopes, Secrets secrets, boolean secretsNeeded) {
        this.project = project;
        this.basics = basics;
        this.scopes = scopes;
        this.secrets = secrets;
        this.secretsNeeded = secretsNeeded;
    }

    void into(Project.Builder builder) {
        read("board", it -> builder.board(board(it).map(board -> claimed(board, it))));
        read("forge", it -> forge(it, builder));
        read("slack", it -> slack(it).ifPresent(builder::addChats));
        read("discord", it -> discord(it).ifPresent(builder::addChats));
    }

    /** An adapter's complaint about its settings quotes no value. */
    private void read(String key, Consumer<Setting> reader) {
        project.with(key, setting -> {
            try {
                reader.accept(setting);
            } catch (IllegalArgumentException e) {
                throw setting.mistake("is wrong. " + e.getMessage());
            }
        });
    }

    private Optional<Board> board(Setting setting) {
        if (isJustLocal(setting)) {
            return Optional.empty();
        }
        Section board = setting.section(
                "type",
                "team",
                "owner",
                "number",
                "repository",
                "label",
                "scope",
                "token",
                "endpoint",
                "webhookSecret");
        return switch (board.require("type").oneOf("local", "linear", "github")) {
            case "linear" -> Optional.of(linear(board));
            case "github" -> Optional.of(gitHubProject(board));
            default -> {
                board.allowOnly("the local board", "type");
                yield Optional.empty();
            }
        };
    }

    private static boolean isJustLocal(Setting setting) {
        return setting.isScalar()
                ? Names.fold(setting.text()).equals("local")
                : setting.entries().isEmpty();
    }

    private Board linear(Section board) {
        board.allowOnly("a Linear board", "type", "team", "label", "scope", "token", "endpoint", "webhookSecret");
        LinearBoard.Builder linear =
                LinearBoard.builder().team(board.require("team").text()).token(token(board));
        label(board).ifPresent(linear::label);
        board.with("endpoint", it -> linear.endpoint(it.url()));
        webhookSecret(board).ifPresent(linear::webhookSecret);
        return linear.build();
    }

    private Board gitHubProject(Section board) {
        board.allowOnly(
                "a GitHub board",
                "type",
                "owner",
                "number",
                "repository",
                "label",
                "scope",
                "token",
                "endpoint",
                "webhookSecret");
        GitHubBoard.Builder github = GitHubBoard.builder()
                .repository(repositoryOf(board))
                .number(board.require("number").integer(Rule.COUNT))
                .token(token(board));
        board.with("owner", it -> github.owner(it.text()));
        label(board).ifPresent(github::label);
        board.with("endpoint", it -> github.endpoint(it.url()));
        webhookSecret(board).ifPresent(github::webhookSecret);
        return github.build();
    }

    private Board claimed(Board board, Setting setting) {
        if (basics.enabled()) {
            scopes.claim(board, setting.place()).ifPresent(fault -> {
                throw setting.mistake(fault);
            });
        }
        return board;
    }

    private String repositoryOf(Section board) {
        return board.get("repository")
                .or(() -> project.get("forge")
                        .filter(forge -> !forge.isScalar())
                        .flatMap(forge -> forgeKeys(forge).get("repository")))
                .map(Setting::text)
                .or(() -> Optional.of(HOSTED.matcher(project.require("repo").text()))
                        .filter(Matcher::matches)
                        .map(url -> url.group(1)))
                .orElseThrow(
                        () -> board.mistake("needs `repository`, as owner/name: the one whose issues are its cards"));
    }

    private static Section forgeKeys(Setting forge) {
        return forge.section("type", "checkCommand", "repository", "token", "endpoint", "webhookSecret");
    }

    /** A workflow that leaves no column to people would take a team's whole board, so that has to be asked for. */
    private Optional<String> label(Section board) {
        Optional<String> label = board.get("label").map(Setting::text);
        boolean all = board.get("scope").map(it -> it.oneOf("all")).isPresent();
        if (all && label.isPresent()) {
            throw board.require("scope").mistake("contradicts `label`. Keep one of them.");
        }
        if (!all && label.isEmpty()) {
            Workflow<?, ?> workflow = basics.declaredWorkflow();
            if (workflow.columns().stream().noneMatch(workflow::sharesWithPeople)) {
                throw board.mistake(
                        "needs a `label` that marks the cards for Sluice, or `scope: all` to start an agent on"
                                + " every card in "
                                + Names.alternatives(workflow.columns().stream()
                                        .dropWhile(column -> column != workflow.startColumn())
                                        .filter(workflow::admits)
                                        .map(workflow::columnName)
                                        .toList()));
            }
        }
        return label;
    }

    private void forge(Setting setting, Project.Builder builder) {
        if (isJustLocal(setting)) {
            return;
        }
        Section forge = forgeKeys(setting);
        if (forge.get("type")
                .map(it -> it.oneOf("local", "github"))
                .orElse("local")
                .equals("local")) {
            forge.allowOnly("the local forge", "type", "checkCommand");
            forge.with("checkCommand", it -> builder.checkCommand(secrets.argument(it)));
            return;
        }
        forge.allowOnly("a GitHub forge", "type", "repository", "token", "endpoint", "webhookSecret");
        GitHubForge.Builder github = GitHubForge.builder()
                .repository(forge.require("repository").text())
                .token(token(forge));
        forge.with("endpoint", it -> github.endpoint(it.url()));
        webhookSecret(forge).ifPresent(github::webhookSecret);
        builder.forge(github.build());
    }

    private Optional<Chat> slack(Setting setting) {
        return setting.section("webhook").get("webhook").map(it -> SlackChat.of(secrets.url(it, secretsNeeded)));
    }

    private Optional<Chat> discord(Setting setting) {
        if (setting.entries().isEmpty()) {
            return Optional.empty();
        }
        Section section = setting.section("token", "channel", "operators", "endpoint");
        DiscordChat.Builder discord = DiscordChat.builder()
                .token(token(section))
                .channel(section.require("channel").text());
        section.with("operators", it -> discord.operators(it.texts()));
        section.with("endpoint", it -> discord.endpoint(it.url()));
        return Optional.of(discord.build());
    }

    private String token(Section service) {
        return secrets.token(service.require("token"), secretsNeeded);
    }

    private Optional<String> webhookSecret(Section service) {
        return service.get("webhookSecret").map(it -> secrets.text(it, secretsNeeded));
    }
}
