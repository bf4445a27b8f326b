package dev.sluice.fsm.xstate;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Waits;
import dev.sluice.fsm.xstate.SluiceChart.Asked;
import dev.sluice.fsm.xstate.SluiceChart.Cancelled;
import dev.sluice.fsm.xstate.SluiceChart.Effect;
import dev.sluice.fsm.xstate.SluiceChart.Facts;
import dev.sluice.fsm.xstate.SluiceChart.Reply;
import dev.sluice.fsm.xstate.SluiceChart.Said;
import dev.sluice.fsm.xstate.Statechart.Advance;
import dev.sluice.fsm.xstate.Statechart.Answer;
import dev.sluice.fsm.xstate.Statechart.Input;
import dev.sluice.fsm.xstate.Statechart.Row;
import dev.sluice.fsm.xstate.Statechart.Send;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives a chart's inputs to Sluice, and says what holds after each, in the words that the XState script uses. */
final class SluiceRun<S extends Enum<S>> {
    /** One decision, with the event, if there was one, and the waits that it began with. */
    record Step(Object cause, Waits before, Decision<?, Facts, Effect> decision) {}

    enum Cause {
        START,
        WAKING
    }

    final Statechart chart;
    final List<Step> steps = new ArrayList<>();
    final List<String> observations = new ArrayList<>();

    /** The rows that the machine has, which are the chart's but for the hidden ones. */
    List<Row> rows;

    private final Machine<S, Facts, Object, Effect> machine;
    private final List<String> effects = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();
    private final List<Long> askings = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private S state;
    private Facts facts;

    SluiceRun(SluiceChart<S> declared) {
        chart = declared.chart;
        rows = chart.rows();
        machine = build(declared);
        facts = new Facts(chart.counters(), Waits.NONE, List.of());
        take(Cause.START, machine.start(facts, now));
        observe();
        for (Input input : chart.inputs()) {
            give(input);
            observe();
        }
    }

    private Machine<S, Facts, Object, Effect> build(SluiceChart<S> declared) {
        try {
            return declared.build(rows);
        } catch (IllegalStateException invalid) {
            if (!invalid.getMessage().contains(" is hidden behind ")) {
                throw invalid;
            }
            rows = HiddenRows.without(rows, invalid.getMessage());
            return build(declared);
        }
    }

    private void give(Input input) {
        if (input instanceof Send send) {
            send(Event.named(send.event()));
        } else if (input instanceof Advance advance) {
            advanceTo(now.plusMillis(advance.advance()));
        } else if (input instanceof Answer answer && answer.answer() < askings.size()) {
            send(new Reply(askings.get(askings.size() - 1 - answer.answer())));
        }
    }

    private void send(Object event) {
        take(event, machine.step(state, facts, event, now));
    }

    private void advanceTo(Instant end) {
        while (machine.wakeAt(facts).filter(at -> !at.isAfter(end)).isPresent()) {
            now = machine.wakeAt(facts).orElseThrow();
            take(Cause.WAKING, machine.wake(state, facts, now).orElseThrow());
        }
        now = end;
    }

    /**
     * XState decides to start and stop an actor where Sluice asks and cancels, but never runs one whose state it only
     * passed through. So the effects have every asking, and the requests only those that outlast their decision.
     */
    private void take(Object cause, Decision<S, Facts, Effect> decision) {
        steps.add(new Step(cause, facts.waits(), decision));
        Set<Long> passing = passing(decision.effects());
        for (Effect effect : decision.effects()) {
            if (effect instanceof Said said) {
                effects.addAll(said.lines());
            } else if (effect instanceof Asked asked) {
                effects.add("ask " + asked.request());
                if (!passing.contains(asked.number())) {
                    requests.add("ask " + asked.request() + " saw " + asked.counters());
                    askings.add(asked.number());
                }
            } else if (effect instanceof Cancelled cancelled) {
                effects.add("cancel " + cancelled.request());
                if (!passing.contains(cancelled.number())) {
                    requests.add("cancel " + cancelled.request());
                }
            }
        }
        state = decision.state();
        facts = decision.facts();
    }

    /** The numbers of the askings that these effects both make and cancel. */
    static Set<Long> passing(List<Effect> effects) {
        Set<Long> made = new HashSet<>();
        Set<Long> passing = new HashSet<>();
        for (Effect effect : effects) {
            if (effect instanceof Asked asked) {
                made.add(asked.number());
            } else if (effect instanceof Cancelled cancelled && made.contains(cancelled.number())) {
                passing.add(cancelled.number());
            }
        }
        return passing;
    }

    private void observe() {
        List<Long> deadlines = facts.waits().timers().stream()
                .map(deadline -> deadline.at().toEpochMilli())
                .sorted()
                .toList();
        observations.add(String.join(
                " | ",
                "state " + state,
                "facts " + facts.counters(),
                "effects " + effects,
                "requests " + requests,
                "deadlines " + deadlines));
        effects.clear();
        requests.clear();
    }
}
