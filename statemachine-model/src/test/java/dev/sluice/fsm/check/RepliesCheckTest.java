package dev.sluice.fsm.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Waits;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The replies that the checker makes up are those that a real service could send. */
class RepliesCheckTest {
    private enum State {
        IDLE,
        ASKING,
        BAD
    }

    private record Facts(int count, Waits waits) {
        Facts counted(Object event) {
            return new Facts(Math.min(count + 1, 2), waits);
        }
    }

    private record Echo(long number, int count) {}

    private static final Request<Facts, Echo, Object> CALL = Request.<Facts, Object>of(
                    "call", (facts, number) -> new Echo(number, facts.count()))
            .answeredBy(Echo.class, Echo::number);

    private static Checker<State, Facts, Object, Object, ?> checker(
            Machine<State, Facts, Object, Object> machine, Object... events) {
        return Checker.of(machine, new Facts(0, Waits.NONE), Environment.of(List.of(events)))
                .answering(CALL, (facts, number) -> List.of(new Echo(number, facts.count())));
    }

    // spotless:off
    private static MachineBuilder<State, Facts, Object, Object>.Then<String> calling() {
        return Machine.<State, Facts, Object, Object>builder("caller", State.IDLE)
                .waitsIn(Facts::waits, (facts, waits) -> new Facts(facts.count(), waits))
                .row("go").from(State.IDLE).on("go").to(State.ASKING).ask(CALL);
    }

    @Test
    void aReplyIsMadeFromTheFactsThatTheRequestWas() {
        var machine = calling()
                .onEntry(State.ASKING).update(Facts::counted)
                .row("echoed").from(State.ASKING).onReply(CALL).to(State.BAD)
                .build();

        checker(machine, "go")
                .everyStep("echoes what was sent", step -> !(step.action().event().orElse("") instanceof Echo echo) || echo.count() == 0)
                .everyRowFires()
                .run()
                .assertPassed();
    }

    @Test
    void twoLateRepliesMayComeOneAfterTheOther() {
        var machine = calling()
                .row("echoed").from(State.ASKING).onReply(CALL).stay()
                .row("again").from(State.ASKING).on("again").stay().ask(CALL)
                .row("quit").from(State.ASKING).on("quit").to(State.BAD)
                .row("refund").from(State.BAD).onStale(Echo.class).stay().update(Facts::counted)
                .build();

        Report report = checker(machine, "go", "again", "quit").always("one refund", now -> now.facts().count() < 2).run();

        assertThat(report.result("one refund").counterexample().orElseThrow().rows())
                .containsExactly("go", "again", "quit", "refund", "refund");
    }
    // spotless:on
}
