package dev.sluice.runner.internal.assembly;

import dev.sluice.port.Service;
import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.agent.LoginTokens;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import dev.sluice.runner.internal.secret.LearntSecrets;
import dev.sluice.runner.internal.secret.SecretValues;
import dev.sluice.runner.internal.store.StateFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gathers the secrets of all projects, since one project's agent can come by another's. */
public final class ProjectSecrets implements Supplier<List<Secret>> {
    /** Secrets that may be renewed, and what people are told in their place. */
    private record Provider(String name, Supplier<Set<String>> values) {}

    /** The first two lists have an entry for each source, once they have been asked. */
    private record Gathered(List<Set<String>> fromSources, List<List<String>> replaced, List<Secret> all) {
        /** What a source had and no longer has, newest first. */
        List<String> replacedBy(int source, Set<String> current) {
            return fromSources.isEmpty()
                    ? List.of()
                    : Stream.concat(fromSources.get(source).stream(), replaced.get(source).stream())
                            .filter(value -> !current.contains(value))
                            .limit(MOST_REPLACED)
                            .toList();
        }
    }

    /** Every text is searched for each secret, so an hourly token would otherwise slow a long run down without end. */
    private static final int MOST_REPLACED = 48;

    /** By state folder, the secrets of settings that this process has replaced. They may still work, and jobs may hold them. */
    private static final Map<Path, Set<Secret>> RETIRED = new ConcurrentHashMap<>();

    private final List<Provider> sources = new ArrayList<>();
    private final List<Secret> fixed = new ArrayList<>();
    private final AtomicReference<Gathered> last = new AtomicReference<>(new Gathered(List.of(), List.of(), fixed));

    private ProjectSecrets(List<Project> projects, Path state, Map<String, String> environment) {
        fixed.addAll(RETIRED.getOrDefault(state.toAbsolutePath().normalize(), Set.of()));
        projects.stream()
                .flatMap(ProjectSecrets::services)
                .forEach(service -> sources.add(new Provider("(a board, forge or chat secret)", service::secrets)));
        for (Project project : projects) {
            sources.add(
                    new Provider("(the agent's login)", new LoginTokens(StateFolder.project(state, project.name()))));
            sources.add(
                    new Provider("(a worker's secret)", new LearntSecrets(StateFolder.project(state, project.name()))));
            variables(project)
                    .forEach(name -> add(fixed, "$" + name, SecretValues.in(name, environment.getOrDefault(name, ""))));
            project.secrets().forEach(value -> add(fixed, "(a board, forge or chat secret)", SecretValues.of(value)));
            add(fixed, "(the repository's login)", SecretValues.loginsIn(project.repo()));
            sources.add(new Provider(
                    "(the forge's token)", () -> ForgeLogin.latest(StateFolder.project(state, project.name()))));
        }
    }

    public static KnownSecrets of(List<Project> projects, Path state, Map<String, String> environment) {
        return new KnownSecrets(new ProjectSecrets(projects, state, environment));
    }

    /** With the executor's key too. */
    public static KnownSecrets of(
            List<Project> projects, Optional<TemporalExecutor> executor, Path state, Map<String, String> environment) {
        ProjectSecrets secrets = new ProjectSecrets(projects, state, environment);
        executor.flatMap(TemporalExecutor::apiKey)
                .ifPresent(key -> add(secrets.fixed, "(Temporal's key)", SecretValues.of(key)));
        return new KnownSecrets(secrets);
    }

    /** Has all that is later gathered for the state folder include these projects' secrets. */
    static void retire(List<Project> projects, Path state) {
        List<Secret> secrets = new ProjectSecrets(projects, state, System.getenv()).get();
        RETIRED.put(state.toAbsolutePath().normalize(), new LinkedHashSet<>(secrets));
    }

    /** A token that has been replaced stays known, since it may still work. */
    @Override
    public List<Secret> get() {
        List<Set<String>> current =
                sources.stream().map(source -> source.values().get()).toList();
        return last.updateAndGet(known -> known.fromSources().equals(current) ? known : after(known, current))
                .all();
    }

    private Gathered after(Gathered known, List<Set<String>> current) {
        List<Secret> all = new ArrayList<>(fixed);
        List<List<String>> replaced = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            String name = sources.get(i).name();
            replaced.add(known.replacedBy(i, current.get(i)));
            Stream.concat(current.get(i).stream(), replaced.get(i).stream())
                    .forEach(value -> add(all, name, SecretValues.of(value)));
        }
        return new Gathered(
                current.stream().map(Set::copyOf).toList(),
                replaced,
                all.stream().distinct().toList());
    }

    private static void add(List<Secret> secrets, String name, Set<String> values) {
        values.forEach(value -> secrets.add(new Secret(name, value)));
    }

    static Stream<Service> services(Project project) {
        return Stream.concat(
                Stream.concat(project.board().stream(), project.forge().stream()), project.chats().stream());
    }

    private static List<String> variables(Project project) {
        List<String> names = new ArrayList<>(project.agentProgram().env());
        project.agentProgram().stages().values().forEach(program -> names.addAll(program.env()));
        names.addAll(project.hooks().env());
        project.verify().ifPresent(verify -> names.addAll(verify.env()));
        return names;
    }
}
