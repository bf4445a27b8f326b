package dev.sluice.fsm.xstate;

import static dev.sluice.fsm.xstate.Statechart.MODULUS;

import dev.sluice.fsm.xstate.Statechart.Action;
import dev.sluice.fsm.xstate.Statechart.Advance;
import dev.sluice.fsm.xstate.Statechart.Answer;
import dev.sluice.fsm.xstate.Statechart.Delay;
import dev.sluice.fsm.xstate.Statechart.Input;
import dev.sluice.fsm.xstate.Statechart.Kind;
import dev.sluice.fsm.xstate.Statechart.On;
import dev.sluice.fsm.xstate.Statechart.Range;
import dev.sluice.fsm.xstate.Statechart.Row;
import dev.sluice.fsm.xstate.Statechart.Send;
import dev.sluice.fsm.xstate.Statechart.State;
import dev.sluice.fsm.xstate.Statechart.Update;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the random chart of a seed. */
final class Generator {
    private static final int LEVELS = 4;
    private static final int INPUTS = 30;

    /** The last counter, which eventless rows spend and only other rows refill, so that every chart settles. */
    private static final int FUEL = 3;

    private final Random random;
    private final List<String> names = new ArrayList<>();
    private final Map<String, String> parents = new LinkedHashMap<>();
    private final List<Row> rows = new ArrayList<>();

    private Generator(long seed) {
        // Random's first numbers are alike for neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    static Statechart chart(long seed) {
        return new Generator(seed).make(seed);
    }

    private Statechart make(long seed) {
        growTree();
        List<State> states = names.stream().map(this::state).toList();
        names.forEach(this::addRows);
        Collections.shuffle(rows, random);
        rows.addAll(0, ring());
        return new Statechart(
                seed,
                names.get(0),
                times(FUEL + 1, i -> random.nextInt(MODULUS)),
                states,
                List.copyOf(rows),
                times(INPUTS, i -> input()));
    }

    /** The names are shuffled, so that the tree's order isn't the enum's. */
    private void growTree() {
        Stream.of(pick(SluiceChart.ENUMS).getEnumConstants()).forEach(state -> names.add(state.name()));
        Collections.shuffle(names, random);
        for (int i = 1; i < names.size(); i++) {
            String parent = names.get(chance(30) ? i - 1 : random.nextInt(i));
            if (chance(80) && lineage(parent).size() < LEVELS) {
                parents.put(names.get(i), parent);
            }
        }
    }

    private State state(String name) {
        List<Delay> timers =
                times(pick(List.of(0, 0, 0, 0, 0, 1, 2)), i -> new Delay(name + " timer " + i, millis(), chance(30)));
        for (Delay timer : timers) {
            for (int i = random.nextInt(2); i >= 0; i--) {
                addRow(List.of(name), On.named(Kind.TIMER, timer.name()), guards());
            }
        }
        boolean asks = chance(25);
        if (asks) {
            // A reply that every guard refuses leaves Sluice's request open, while XState's actor has ended.
            addRow(List.of(name), On.named(Kind.REPLY, name), guards());
            addRow(List.of(name), On.named(Kind.REPLY, name), List.of());
        }
        return new State(
                name, parents.get(name), children(name), hook("enter " + name), hook("exit " + name), timers, asks);
    }

    private void addRows(String state) {
        for (int i = random.nextInt(4); i > 0; i--) {
            addRow(sources(state), chance(70) ? constants() : eventClass(), guards());
        }
        for (int i = pick(List.of(0, 0, 0, 1, 2)); i > 0; i--) {
            addRow(apart(sources(state)), new On(Kind.DELAY, "", List.of(), millis()), guards());
        }
        for (int i = pick(List.of(0, 0, 0, 1, 2)); i > 0; i--) {
            addEventlessRow(sources(state));
        }
    }

    private void addRow(List<String> sources, On on, List<Range> guards) {
        List<Update> updates = new ArrayList<>(updates());
        if (chance(30)) {
            updates.add(new Update(FUEL, FUEL, 0, random.nextInt(MODULUS)));
        }
        add(sources, on, guards, target(pick(sources)), updates);
    }

    /** An eventless row needs no fuel if it only leads to a later leaf. */
    private void addEventlessRow(List<String> sources) {
        String target = target(pick(sources));
        List<Range> guards = new ArrayList<>(guards());
        List<Update> updates = new ArrayList<>(updates());
        if (target == null || !leadsOn(sources, target)) {
            guards.add(new Range(FUEL, 1, MODULUS - 1));
            updates.add(new Update(FUEL, FUEL, 1, MODULUS - 1));
        }
        add(sources, On.named(Kind.EVENTLESS, ""), guards, target, updates);
    }

    private boolean leadsOn(List<String> sources, String target) {
        return names.subList(names.indexOf(landing(target)), names.size()).stream()
                .allMatch(later -> Collections.disjoint(lineage(later), sources));
    }

    private void add(List<String> sources, On on, List<Range> guards, @Nullable String target, List<Update> updates) {
        String name = "row " + rows.size();
        rows.add(new Row(name, sources, on, guards, target, new Action(name, updates)));
    }

    /** Rows from each leaf to the next, since build() rejects a state that nothing leads to. */
    private List<Row> ring() {
        List<String> leaves =
                names.stream().filter(name -> !parents.containsValue(name)).toList();
        On next = On.constants(List.of(Event.Signal.NEXT.name()));
        return times(
                leaves.size(),
                i -> new Row(
                        "next " + i,
                        List.of(leaves.get(i)),
                        next,
                        List.of(),
                        leaves.get((i + 1) % leaves.size()),
                        new Action("next " + i, List.of())));
    }

    private List<String> sources(String first) {
        List<String> others = times(pick(List.of(0, 0, 0, 0, 1, 2)), i -> pick(names));
        return Stream.concat(Stream.of(first), others.stream()).distinct().toList();
    }

    /** The sources that aren't inside another, since the owners of a timer may not overlap. */
    private List<String> apart(List<String> sources) {
        return sources.stream()
                .filter(source -> lineage(source).stream().skip(1).noneMatch(sources::contains))
                .toList();
    }

    private @Nullable String target(String source) {
        return switch (random.nextInt(8)) {
            case 0 -> null;
            case 1 -> pick(lineage(source));
            case 2 ->
                pick(names.stream()
                        .filter(name -> lineage(name).contains(source))
                        .toList());
            case 3 -> pick(parents.containsKey(source) ? children(parents.get(source)) : names);
            default -> pick(names);
        };
    }

    private On constants() {
        return On.constants(times(chance(75) ? 1 : 2, i -> pick(Event.ALL).toString()).stream()
                .distinct()
                .toList());
    }

    private On eventClass() {
        Class<? extends Event> type = pick(Event.CLASSES);
        List<String> events =
                Event.ALL.stream().filter(type::isInstance).map(Event::toString).toList();
        return new On(Kind.CLASS, type.getSimpleName(), events, 0);
    }

    private List<Range> guards() {
        return times(pick(List.of(0, 1, 1, 1, 2)), i -> {
            int min = random.nextInt(3);
            return new Range(random.nextInt(FUEL), min, min + 2);
        });
    }

    private List<Action> hook(String name) {
        return times(pick(List.of(0, 1, 1, 1, 1, 2)), i -> new Action(name + "." + i, updates()));
    }

    private List<Update> updates() {
        return times(random.nextInt(3), i -> {
            int counter = random.nextInt(FUEL);
            int from = chance(75) ? counter : random.nextInt(FUEL);
            return new Update(counter, from, 1 + random.nextInt(MODULUS - 1), random.nextInt(MODULUS));
        });
    }

    /** There are few delays, so that deadlines often tie. */
    private int millis() {
        return 1 + random.nextInt(4);
    }

    private Input input() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> new Advance(millis());
            case 2 -> new Answer(pick(List.of(0, 0, 1, 2)));
            default -> new Send(pick(Event.ALL).toString());
        };
    }

    private List<String> children(String parent) {
        return names.stream().filter(name -> parent.equals(parents.get(name))).toList();
    }

    private String landing(String state) {
        return parents.containsValue(state) ? landing(children(state).get(0)) : state;
    }

    private List<String> lineage(String state) {
        return Stream.iterate(state, at -> at != null, parents::get).toList();
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static <T> List<T> times(int count, IntFunction<T> make) {
        return IntStream.range(0, count).mapToObj(make).toList();
    }
}
