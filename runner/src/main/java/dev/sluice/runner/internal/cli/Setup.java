package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.Project;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.Alarm;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.engine.service.Breakdown;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.workflow.Workflow;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A configuration, narrowed by {@code --project}, and the ways to find what an argument means in it.
 *
 * @param projects the chosen ones
 */
record Setup(Config config, List<Project> projects, boolean isOffline) {

    static Setup load(Terminal terminal, Path file, Optional<String> projectName, boolean callsServices) {
        HeadStart.begin();
        Predicate<String> isChosen = chosenBy(projectName);
        Config config = Config.load(
                terminal.resolve(file), terminal.environment(), name -> callsServices && isChosen.test(name));
        return of(config, projectName).hiddenIn(terminal);
    }

    static Predicate<String> chosenBy(Optional<String> projectName) {
        return name ->
                projectName.map(String::strip).map(name::equalsIgnoreCase).orElse(true);
    }

    static Setup of(Config config, Optional<String> projectName) {
        Predicate<String> isChosen = chosenBy(projectName);
        List<Project> chosen = config.projects().stream()
                .filter(project -> isChosen.test(project.name()))
                .toList();
        if (chosen.isEmpty()) {
            throw new UsageException("there is no project '%s' in %s, which has %s"
                    .formatted(projectName.orElseThrow(), config.file(), names(config.projects())));
        }
        return new Setup(config, chosen, false);
    }

    KnownSecrets secrets(Terminal terminal) {
        return ProjectSecrets.of(config.projects(), config.executor(), config.state(), terminal.environment());
    }

    /** The same, once the terminal keeps its secrets out of all that it prints. */
    Setup hiddenIn(Terminal terminal) {
        terminal.hide(secrets(terminal));
        return this;
    }

    private boolean includes(String project) {
        return projects.stream().anyMatch(candidate -> candidate.name().equals(project));
    }

    Sluice.Builder builder() {
        Sluice.Builder builder =
                Sluice.builder().state(config.state()).poll(config.poll()).maxWorkers(config.maxWorkers());
        config.executor().ifPresent(builder::executor);
        allProjects().forEach(builder::project);
        return builder;
    }

    /** Projects that weren't chosen are disabled rather than left out, so that their jobs still count. */
    List<Project> allProjects() {
        return config.projects().stream()
                .map(project -> includes(project.name()) && !isOffline
                        ? project
                        : project.toBuilder().enabled(false).build())
                .toList();
    }

    Sluice open() {
        return builder().build();
    }

    /** Nobody may read the output of cron or a service manager, so the chats hear too if the state folder can't be opened. */
    Sluice openUnattended(Sluice.Builder builder) {
        try {
            return builder.build();
        } catch (SluiceException e) {
            if (!(e instanceof UsageException)) {
                new Alarm(projects, config.state()).raise(Breakdown.STOPPED, e);
            }
            throw e;
        }
    }

    /** The same with every project disabled, so that an engine ends jobs but calls no service. */
    Setup offline() {
        return new Setup(config, projects, true);
    }

    List<TicketStatus> tickets(Sluice sluice) {
        return sluice.status().stream()
                .filter(ticket -> includes(ticket.project()))
                .toList();
    }

    Workflow<?, ?> workflowOf(TicketStatus ticket) {
        return only(projects.stream()
                        .filter(project -> project.name().equals(ticket.project()))
                        .toList())
                .declaredWorkflow();
    }

    /** The tracked ticket with this key: the newest, if a change of board gave a project two. */
    TicketStatus ticket(Sluice sluice, String key) {
        Map<String, TicketStatus> matches = new LinkedHashMap<>();
        tickets(sluice).stream()
                .filter(ticket -> sameKey(ticket.key(), key))
                .forEach(ticket -> matches.put(ticket.project(), ticket));
        if (matches.isEmpty()) {
            throw new UsageException(
                    hasLocalCard(sluice, key)
                            ? key
                                    + " is on the board, but isn't tracked yet. `sluice run` or `sluice tick` picks it up."
                            : "no ticket " + key + " is tracked. `sluice status` lists those that are.");
        }
        if (matches.size() > 1) {
            throw new UsageException("%s is in several projects (%s). Choose one with --project."
                    .formatted(key, String.join(", ", matches.keySet())));
        }
        return matches.values().iterator().next();
    }

    /** A shell takes an unquoted {@code #12} for a comment, so {@code 12} will do. */
    private static boolean sameKey(String key, String typed) {
        return key.equalsIgnoreCase(typed.strip()) || key.equals("#" + typed.strip());
    }

    private boolean hasLocalCard(Sluice sluice, String key) {
        return projects.stream().anyMatch(project -> project.board().isEmpty() && hasCard(sluice, project, key));
    }

    private static boolean hasCard(Sluice sluice, Project project, String key) {
        return sluice.localBoard(project.name()).cards().stream().anyMatch(card -> sameKey(card.key(), key));
    }

    List<Project> withLocalBoards() {
        List<Project> local =
                projects.stream().filter(project -> project.board().isEmpty()).toList();
        if (local.isEmpty()) {
            throw new UsageException("this command works on the local board, but the board of " + names(projects)
                    + " is a remote one. Use that board itself.");
        }
        return local;
    }

    LocalBoard onlyLocalBoard(Sluice sluice) {
        return sluice.localBoard(only(withLocalBoards()).name());
    }

    /** The local board that has this card or, for it to refuse the key, the first. */
    LocalBoard localBoardWith(Sluice sluice, String key) {
        List<Project> local = withLocalBoards();
        List<Project> having =
                local.stream().filter(project -> hasCard(sluice, project, key)).toList();
        return sluice.localBoard((having.isEmpty() ? local.get(0) : only(having)).name());
    }

    static Project only(List<Project> candidates) {
        if (candidates.size() > 1) {
            throw new UsageException("choose one of " + names(candidates) + " with --project");
        }
        return candidates.get(0);
    }

    static String names(List<Project> projects) {
        return projects.stream().map(Project::name).collect(Collectors.joining(", "));
    }
}
