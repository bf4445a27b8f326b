package dev.sluice.runner.internal.config;

import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.ChatProvider;
import dev.sluice.plugin.ForgeProvider;
import dev.sluice.plugin.ServiceProvider;
import dev.sluice.port.Board;
import dev.sluice.port.CardClaim;
import dev.sluice.port.Chat;
import dev.sluice.port.Forge;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.config.ServiceOptions.SecretReader;
import dev.sluice.runner.internal.rules.Scopes;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import dev.sluice.runner.internal.secret.SecretValues;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the providers make one project's board, forge and chats. That calls no service. */
final class ServiceReader {
    private static final String TYPE = "type";

    private final Section keys;
    private final Project basics;
    private final Plugins plugins;
    private final Scopes scopes;
    private final SecretReader secrets;

    ServiceReader(
            Section keys, Project basics, Plugins plugins, Scopes scopes, Secrets secrets, boolean secretsNeeded) {
        this.keys = keys;
        this.basics = basics;
        this.plugins = plugins;
        this.scopes = scopes;
        this.secrets = new SecretReader(secrets, secretsNeeded, new LinkedHashSet<>());
    }

    /** The project with its services. */
    Project read() {
        Project.Builder builder = basics.toBuilder();
        keys.with("board", it -> builder.board(board(it)));
        keys.with("forge", it -> forge(it, builder));
        plugins.chats.forEach(
                (type, provider) -> keys.with(type, it -> chat(it, provider).ifPresent(builder::addChats)));
        return builder.secrets(secrets.values()).build();
    }

    private Optional<Board> board(Setting setting) {
        if (isJustLocal(setting)) {
            return Optional.empty();
        }
        List<String> any = anyKeys(plugins.boards);
        Setting type = setting.entry(TYPE).orElseGet(() -> setting.section(any).require(TYPE));
        Optional<BoardProvider> provider = chosen(type, plugins.boards);
        if (provider.isEmpty()) {
            setting.section(any).allowOnly("the local board", List.of(TYPE));
            return Optional.empty();
        }
        Section own = ownKeys(setting, "board", provider.get(), any);
        Board board =
                created(setting, () -> provider.get().create(new ProjectBoardOptions(own, secrets, keys, basics)));
        if (basics.enabled()) {
            scopes.claim(board.claim().orElseGet(() -> asWritten(setting)), setting.place())
                    .ifPresent(fault -> {
                        throw setting.mistake(fault);
                    });
        }
        return Optional.of(board);
    }

    /** A board that names no claim is at least the same as one that is set up in the same words. */
    private static CardClaim asWritten(Setting board) {
        return new CardClaim(
                new Outline(board)
                        .entries().stream()
                                .map(entry -> entry.id() + entry.values())
                                .sorted()
                                .toList(),
                Optional.empty());
    }

    private void forge(Setting setting, Project.Builder builder) {
        if (isJustLocal(setting)) {
            return;
        }
        Optional<ForgeProvider> provider = setting.entry(TYPE).flatMap(type -> chosen(type, plugins.forges));
        List<String> any = anyKeys(plugins.forges, "checkCommand");
        if (provider.isEmpty()) {
            Section local = setting.section(any);
            local.allowOnly("the local forge", List.of(TYPE, "checkCommand"));
            local.with(
                    "checkCommand", it -> builder.checkCommand(secrets.secrets().argument(it)));
            return;
        }
        Section own = ownKeys(setting, "forge", provider.get(), any);
        Forge forge = created(setting, () -> provider.get().create(new ServiceOptions(own, secrets)));
        builder.forge(forge);
    }

    /** A chat whose keys all lack a value is off. */
    private Optional<Chat> chat(Setting setting, ChatProvider provider) {
        Section own = setting.section(provider.keys());
        return !provider.keys().isEmpty() && setting.entries().stream().allMatch(Setting::isBlank)
                ? Optional.empty()
                : Optional.of(created(setting, () -> provider.create(new ServiceOptions(own, secrets))));
    }

    private static boolean isJustLocal(Setting setting) {
        return setting.isScalar()
                ? Names.fold(setting.text()).equals(Plugins.LOCAL)
                : setting.entries().isEmpty();
    }

    /** Empty for the local one. */
    private static <P> Optional<P> chosen(Setting type, Map<String, P> providers) {
        List<String> types = Stream.concat(Stream.of(Plugins.LOCAL), providers.keySet().stream())
                .toList();
        return Optional.ofNullable(providers.get(Names.find(type.text(), types)
                .orElseThrow(() -> type.expected(String.join(", ", types) + " or the type of a jar under `plugins`"))));
    }

    /** Knowing every type's keys tells a key of the wrong type from a typing mistake. */
    private static List<String> anyKeys(Map<String, ? extends ServiceProvider> providers, String... local) {
        Set<String> known = new LinkedHashSet<>(List.of(TYPE));
        known.addAll(List.of(local));
        providers.values().forEach(provider -> known.addAll(provider.keys()));
        return List.copyOf(known);
    }

    private static Section ownKeys(Setting setting, String kind, ServiceProvider provider, List<String> any) {
        List<String> own =
                Stream.concat(Stream.of(TYPE), provider.keys().stream()).toList();
        // A typing mistake is answered with this type's keys alone.
        if (setting.entries().stream()
                .allMatch(entry -> Names.find(entry.name(), any).isPresent())) {
            setting.section(any).allowOnly("a " + kind + " of type " + provider.type(), own);
        }
        return setting.section(own);
    }

    /** Whatever a provider throws gets the key and line, and loses any secret that it quotes. */
    private <S> S created(Setting setting, Supplier<S> create) {
        try {
            return Objects.requireNonNull(create.get(), "the provider returned null");
        } catch (UsageException e) {
            throw new UsageException(withoutSecrets(e.getMessage()));
        } catch (IllegalArgumentException e) {
            throw setting.mistake("is wrong. " + withoutSecrets(e.getMessage()));
        } catch (RuntimeException | LinkageError | AssertionError e) {
            throw setting.mistake("can't be set up, because its plugin failed: " + withoutSecrets(e.toString()));
        }
    }

    private String withoutSecrets(@Nullable String message) {
        List<Secret> read = secrets.values().stream()
                .flatMap(value -> SecretValues.of(value).stream())
                .map(value -> new Secret("(a secret)", value))
                .toList();
        return new KnownSecrets(() -> read).redact(String.valueOf(message));
    }
}
