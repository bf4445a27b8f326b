package dev.sluice.runner.internal.config;

import dev.sluice.runner.WorkflowType;
import dev.sluice.workflow.WorkflowProvider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The workflows that can be chosen by name: the bundled ones, then the plugins'. */
public record Workflows(Map<String, WorkflowProvider> byName) {
    public static Workflows bundled() {
        Map<String, WorkflowProvider> byName = new LinkedHashMap<>();
        for (WorkflowType type : WorkflowType.values()) {
            byName.put(type.workflowName(), type);
        }
        return new Workflows(byName);
    }

    static Workflows with(Setting plugins) {
        Workflows all = bundled();
        new Plugins(plugins).workflows().forEach((name, provider) -> {
            if (all.byName.put(name, provider) != null) {
                throw plugins.mistake("has %s, which calls its workflow '%s', as a bundled one is called. Rename it."
                        .formatted(provider.getClass().getName(), name));
            }
        });
        return all;
    }

    public Optional<WorkflowProvider> find(String name) {
        return Optional.ofNullable(byName.get(Names.fold(name)));
    }

    /** Every name, as in "one, two or three". */
    public String choices() {
        return Names.alternatives(List.copyOf(byName.keySet()));
    }
}
