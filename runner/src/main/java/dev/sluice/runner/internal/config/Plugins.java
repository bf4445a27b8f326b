package dev.sluice.runner.internal.config;

import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.ChatProvider;
import dev.sluice.plugin.ForgeProvider;
import dev.sluice.plugin.ServiceProvider;
import dev.sluice.runner.WorkflowType;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.WorkflowProvider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** All that a configuration can choose by name: what Sluice brings, and what the jars under {@code plugins} add. */
public final class Plugins {
    static final String LOCAL = "local";

    private static final Pattern TYPE = Pattern.compile("[A-Za-z][A-Za-z0-9-]*");

    private static final Plugins BUNDLED =
            new Plugins(bundled(BoardProvider.class), bundled(ForgeProvider.class), bundled(ChatProvider.class));

    private final Map<String, WorkflowProvider> workflows = new LinkedHashMap<>();
    final Map<String, BoardProvider> boards;
    final Map<String, ForgeProvider> forges;
    final Map<String, ChatProvider> chats;

    private Plugins(
            Map<String, BoardProvider> boards, Map<String, ForgeProvider> forges, Map<String, ChatProvider> chats) {
        this.boards = new TreeMap<>(boards);
        this.forges = new TreeMap<>(forges);
        // The first release stored a chat by its position, so Slack stays before Discord.
        this.chats = chats;
        for (WorkflowType type : WorkflowType.values()) {
            workflows.put(type.workflowName(), type);
        }
    }

    public static Plugins bundled() {
        return BUNDLED;
    }

    private static <P extends ServiceProvider> Map<String, P> bundled(Class<P> kind) {
        Map<String, P> byType = new LinkedHashMap<>();
        for (P provider : ServiceLoader.load(kind, Plugins.class.getClassLoader())) {
            byType.put(Names.fold(provider.type()), provider);
        }
        return byType;
    }

    static Plugins with(Setting listed) {
        PluginJars jars = new PluginJars(listed);
        Plugins all = new Plugins(
                jars.load(BoardProvider.class, provider -> typeOf(provider, List.of(LOCAL))),
                jars.load(ForgeProvider.class, provider -> typeOf(provider, List.of(LOCAL))),
                jars.load(ChatProvider.class, provider -> typeOf(provider, ProjectReader.KEYS)));
        jars.load(
                        WorkflowProvider.class,
                        provider ->
                                provider.workflow(Policy.defaults()).machine().name())
                .forEach((name, provider) -> {
                    if (all.workflows.put(name, provider) != null) {
                        throw listed.mistake(
                                "has %s, which calls its workflow '%s', as a bundled one is called. Rename it."
                                        .formatted(provider.getClass().getName(), name));
                    }
                });
        return all;
    }

    private static String typeOf(ServiceProvider provider, List<String> taken) {
        String type = provider.type();
        if (!TYPE.matcher(type).matches()) {
            throw new IllegalArgumentException(
                    "its type, '" + type + "', must be a letter, then letters, digits or hyphens");
        }
        if (Names.find(type, taken).isPresent()) {
            throw new IllegalArgumentException(
                    "its type, '" + type + "', has a meaning of its own in the configuration");
        }
        return type;
    }

    public Optional<WorkflowProvider> workflow(String name) {
        return Optional.ofNullable(workflows.get(Names.fold(name)));
    }

    /** Every workflow's name, as in "one, two or three". */
    public String workflowChoices() {
        return Names.alternatives(List.copyOf(workflows.keySet()));
    }
}
