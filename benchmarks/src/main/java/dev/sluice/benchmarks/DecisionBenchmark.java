package dev.sluice.benchmarks;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Insides;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Status;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The mean time of a decision over one ticket's {@link Life}. Each contestant must first decide as the machine does. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Life.DECISIONS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 20, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 3, jvmArgs = "-XX:+UseSerialGC")
public class DecisionBenchmark {
    private static final Life.Moment[] LIFE = Life.moments().toArray(Life.Moment[]::new);

    @Benchmark
    public void library(Entry entry, Blackhole results) {
        for (Life.Moment moment : LIFE) {
            results.consume(entry.contestant.decide(moment));
        }
    }

    @Benchmark
    public void handWritten(CheckedSwitch checked, Blackhole results) {
        for (Life.Moment moment : LIFE) {
            results.consume(HandWritten.next(moment.state(), moment.facts(), moment.event()));
        }
    }

    /** One library at one kind of work. In {@code choosing}, the rows have their guards but no updates or effects. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init") // JMH sets the fields.
    public static class Entry {
        @Param({"Sluice", "COLA", "stateless4j", "Spring"})
        public String library;

        @Param({"choosing", "whole"})
        public String work;

        Contestant contestant;

        @Setup
        public void build() throws Exception {
            var machine = work.equals("whole") ? Pipeline.machine() : Insides.withoutActions(Pipeline.machine());
            contestant = switch (library) {
                case "COLA" -> Peers.cola(machine);
                case "stateless4j" -> Peers.stateless4j(machine);
                case "Spring" -> Peers.spring(machine);
                default -> moment -> machine.step(moment.state(), moment.facts(), moment.event());
            };
            for (Life.Moment moment : LIFE) {
                var expected = machine.step(moment.state(), moment.facts(), moment.event());
                Object found = contestant.decide(moment);
                check(expected.equals(found) || (found == null && expected instanceof Decision.Refused), moment);
            }
        }
    }

    @State(Scope.Thread)
    public static class CheckedSwitch {
        @Setup
        public void compare() {
            for (Life.Moment moment : LIFE) {
                Status expected = Pipeline.machine()
                        .step(moment.state(), moment.facts(), moment.event())
                        .state();
                check(HandWritten.next(moment.state(), moment.facts(), moment.event()) == expected, moment);
            }
        }
    }

    private static void check(boolean agrees, Life.Moment moment) {
        if (!agrees) {
            throw new IllegalStateException("the contestant decides otherwise at " + moment);
        }
    }
}
