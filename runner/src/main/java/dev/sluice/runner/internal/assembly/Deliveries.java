package dev.sluice.runner.internal.assembly;

import dev.sluice.port.Service;
import dev.sluice.runner.Project;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Offers a webhook delivery to each project's board and forge, and wakes those that know its signature and that it concerns. */
public final class Deliveries {
    private Deliveries() {}

    /** Whether some project's service has a webhook of this name. */
    public static boolean isExpected(List<Project> projects, String name) {
        return projects.stream()
                .flatMap(ProjectSecrets::services)
                .flatMap(service -> service.webhook().stream())
                .anyMatch(hook -> hook.name().equals(name));
    }

    /** Returns whether the delivery is authentic for some enabled project. */
    public static boolean receive(
            Driver driver, List<Project> projects, String name, Map<String, String> headers, byte[] body) {
        Map<String, String> lowerCase = new HashMap<>();
        headers.forEach((header, value) -> lowerCase.put(header.toLowerCase(Locale.ROOT), value));
        Function<Service, Optional<Set<String>>> verify = service -> service.webhook()
                .filter(hook -> hook.name().equals(name))
                .flatMap(hook -> hook.verify(lowerCase, body));
        Predicate<Service> relevant = service -> service.webhook()
                .filter(hook -> hook.isRelevant(lowerCase, body))
                .isPresent();
        boolean authentic = false;
        for (Project project : projects) {
            // A disabled project's secret may be a stand-in that anyone can sign with.
            if (!project.enabled()) {
                continue;
            }
            Optional<Set<String>> cards = project.board().flatMap(verify);
            boolean fromForge = project.forge().flatMap(verify).isPresent();
            cards.filter(ids -> project.board().filter(relevant).isPresent())
                    .ifPresent(ids -> driver.wake(engine -> engine.wakeBoard(project.name(), ids)));
            if (fromForge && project.forge().filter(relevant).isPresent()) {
                driver.wake(engine -> engine.wakeForge(project.name()));
            }
            authentic |= cards.isPresent() || fromForge;
        }
        return authentic;
    }
}
