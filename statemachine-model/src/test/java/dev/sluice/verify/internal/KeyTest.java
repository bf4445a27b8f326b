package dev.sluice.verify.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Situation;
import dev.sluice.fsm.check.Step;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.TicketFacts;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The search visits one situation for each key, so situations that share a key must have the same future. */
class KeyTest {
    private static final Set<Trouble> ALL = EnumSet.allOf(Trouble.class);

    @Test
    void thePipelinesKeyHidesNothingThatDecides() {
        compareAlongRandomWalks(Scenarios.pipeline(true, ALL, Scenario.UNLIMITED));
    }

    @Test
    void theLifecyclesKeyHidesNothingThatDecides() {
        compareAlongRandomWalks(Scenarios.lifecycle(true, ALL, Scenario.UNLIMITED));
    }

    private static <S extends Enum<S>, F extends TicketFacts<F>> void compareAlongRandomWalks(Scenario<S, F> scenario) {
        TicketEnvironment<S, F> environment = scenario.environment();
        Map<Object, Situation<S, F, World>> firstWithKey = new HashMap<>();
        Random random = new Random(1);
        Map<String, String> hidden = new TreeMap<>();
        int compared = 0;
        for (int walk = 0; walk < 100; walk++) {
            Situation<S, F, World> now = new Situation<>(
                    scenario.machine().initial(),
                    scenario.model().workflow().initialFacts(),
                    environment.initialWorld());
            for (int i = 0; i < 150; i++) {
                Situation<S, F, World> first = firstWithKey.putIfAbsent(environment.key(now), now);
                if (first != null && !first.facts().equals(now.facts())) {
                    for (String action :
                            difference(future(scenario, environment, now), future(scenario, environment, first))) {
                        hidden.putIfAbsent(now.state() + ", " + action, now.facts() + "\nagainst " + first.facts());
                    }
                    compared++;
                }
                List<Action<Event, World>> actions = environment.actions(now);
                Action<Event, World> action = actions.get((int) (actions.size() * Math.pow(random.nextDouble(), 8)));
                now = Step.play(scenario.machine(), environment, now, action).after();
            }
        }
        assertThat(hidden).as("actions whose outcome the key doesn't determine").isEmpty();
        assertThat(compared).isGreaterThan(1000);
    }

    private static List<String> difference(Map<String, Object> one, Map<String, Object> other) {
        return Stream.concat(one.keySet().stream(), other.keySet().stream())
                .distinct()
                .filter(action -> !Objects.equals(one.get(action), other.get(action)))
                .toList();
    }

    /** For each action that leads somewhere, the row taken and the key reached. */
    private static <S extends Enum<S>, F extends TicketFacts<F>> Map<String, Object> future(
            Scenario<S, F> scenario, TicketEnvironment<S, F> environment, Situation<S, F, World> now) {
        Object here = environment.key(now);
        Map<String, Object> future = new TreeMap<>();
        for (Action<Event, World> action : environment.actions(now)) {
            var step = Step.play(scenario.machine(), environment, now, action);
            Object next = environment.key(step.after());
            if (!next.equals(here) || !step.effects().isEmpty()) {
                future.put(action + " => " + step.row().orElse(""), next);
            }
        }
        return future;
    }
}
