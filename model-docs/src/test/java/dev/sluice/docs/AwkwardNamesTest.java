package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Group;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Trace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Leaves its diagrams in {@code target/diagrams}, where CI has Mermaid draw each and looks for the name beside it. */
class AwkwardNamesTest {
    static IntStream names() {
        return IntStream.range(0, Door.AWKWARD.size());
    }

    @ParameterizedTest
    @MethodSource("names")
    void aNameReadsBackFromEveryPlaceItIsWritten(int index) throws IOException {
        String name = Door.AWKWARD.get(index);
        var machine = Door.named(name);
        Trace trace = Checker.of(machine, true, Environment.of(List.of(name)))
                .always("shut", now -> now.state() == Door.State.SHUT)
                .run()
                .result("shut")
                .counterexample()
                .orElseThrow();

        sample(
                "node-" + index,
                name,
                Diagram.overview(Door.machine(), state -> state == Door.State.SHUT ? name : "other")
                        .toMermaid());
        sample("edge-" + index, name, Diagram.overview(machine).toMermaid());
        sample("detail-" + index, name, Diagram.detail(machine).toMermaid());
        sample(
                "inside-" + index,
                name,
                Diagram.detail(machine).leaving("BROKEN").toMermaid());
        sample("trace-" + index, name, trace.toMermaid());
    }

    @ParameterizedTest
    @MethodSource("names")
    void aNameReadsBackFromParentsGroupsTimersRequestsAndConstants(int index) throws IOException {
        String name = Door.AWKWARD.get(index);
        var machine = nested(name);
        List<String> effects = List.of(
                "entry / " + name + ", ask request " + name,
                "exit / " + name,
                "owns request request " + name,
                "group " + name,
                "entry / start timer " + name + " (1m)",
                "owns timer timer " + name,
                "slam: after timer " + name + " (1m)",
                "push: " + name,
                "break: Long answers request " + name);
        Diagram renamed = Diagram.overview(machine, state -> state == Door.State.OPEN ? name : name + state.name());

        Samples.write("nested-detail-" + index, Diagram.detail(machine), effects);
        Samples.write("nested-overview-" + index, Diagram.overview(machine), effects);
        Samples.write(
                "nested-named-" + index,
                renamed,
                List.of("anywhere in " + name, "re-enter " + name, "any of " + name + "WIDE_OPEN"));
        assertThat(Markdown.rows(machine) + Markdown.states(machine))
                .contains(
                        "| " + Markdown.escape("group " + name) + " |",
                        Markdown.escape("after timer " + name),
                        Markdown.escape("ask request " + name));
    }

    private static Machine<Door.State, Waits, Object, String> nested(String name) {
        Group<Door.State> group = Group.of("group " + name, Door.State.WIDE_OPEN);
        Timer<Waits> timer = Timer.of("timer " + name, Duration.ofMinutes(1));
        var request = Request.<Waits, String>of("request " + name, (waits, number) -> name)
                .answeredBy(Long.class, number -> number);
        return Machine.<Door.State, Waits, Object, String>builder(name, Door.State.SHUT)
                .nest(Door.State.OPEN, Door.State.WIDE_OPEN, Door.State.BROKEN)
                .waitsIn(waits -> waits, (old, waits) -> waits)
                .onEntry(Door.State.OPEN)
                .emit(Emit.of(name))
                .ask(request)
                .onExit(Door.State.OPEN)
                .emit(Emit.of(name))
                .onEntry(group)
                .start(timer)
                .row("push")
                .from(Door.State.SHUT)
                .on(name)
                .to(Door.State.OPEN)
                .row("slam")
                .from(group)
                .after(timer)
                .to(Door.State.SHUT)
                .row("break")
                .from(Door.State.OPEN)
                .onReply(request)
                .to(Door.State.BROKEN)
                .row("mend")
                .from(Door.State.BROKEN)
                .on(name)
                .to(Door.State.OPEN)
                .build();
    }

    private static void sample(String file, String name, String mermaid) throws IOException {
        Samples.write(file, mermaid, List.of(name));
    }
}
