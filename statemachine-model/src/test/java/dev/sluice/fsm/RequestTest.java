package dev.sluice.fsm;

import static dev.sluice.fsm.RequestTest.State.IDLE;
import static dev.sluice.fsm.RequestTest.State.QUEUED;
import static dev.sluice.fsm.RequestTest.State.WORKING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Decision.Blocked;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestTest {
    enum State {
        IDLE,
        QUEUED,
        WORKING
    }

    sealed interface Ended {
        long job();
    }

    record Done(long job) implements Ended {}

    record Died(long job) implements Ended {}

    record Read() {}

    private static final Group<State> BUSY = Group.of("busy", QUEUED, WORKING);
    private static final Request<Waits, Ended, String> JOB = job("job");
    private static final Request<Waits, Read, String> READ =
            Request.<Waits, String>of("read", (facts, number) -> "read").answeredByAny(Read.class);

    private static Request<Waits, Ended, String> job(String name) {
        return Request.<Waits, String>of(name, (facts, number) -> name + " " + number)
                .cancelledBy((facts, number) -> "stop " + number)
                .answeredBy(Ended.class, Ended::job);
    }

    private static Decision<State, Waits, String> after(
            Machine<State, Waits, Object, String> machine, Object... events) {
        Decision<State, Waits, String> last = new Decision.Refused<>(IDLE, Waits.NONE, List.of());
        for (Object event : events) {
            last = machine.step(last.state(), last.facts(), event);
        }
        return last;
    }

    // spotless:off
    private static MachineBuilder<State, Waits, Object, String> bare() {
        var builder = Machine.<State, Waits, Object, String>builder("worker", IDLE).waitsIn(waits -> waits, (old, waits) -> waits);
        builder.row("go").from(IDLE).on("go").to(QUEUED).ask(JOB)
                .row("begin").from(QUEUED).on("begin").to(WORKING)
                .row("quit").from(BUSY).on("quit").to(IDLE);
        return builder;
    }

    private static MachineBuilder<State, Waits, Object, String>.Then<Ended> worker() {
        return bare().owner(BUSY, JOB).row("ended").from(BUSY).onReply(JOB).to(IDLE);
    }

    @Test
    void theReplyEndsTheRequestWithoutCancellingIt() {
        var machine = worker().build();

        assertThat(after(machine, "go").effects()).containsExactly("job 1");
        assertThat(after(machine, "go", "begin").facts().number(JOB)).hasValue(1);
        assertThat(after(machine, "go", "begin", new Done(1)))
                .isEqualTo(new Decision.Taken<>("ended", WORKING, IDLE, new Waits(1, List.of(), List.of()), List.of()));
    }

    @Test
    void leavingTheOwnerCancelsItAfterTheExitsEffects() {
        var quit = after(worker().onExit(BUSY).emit(Emit.of("bye")).build(), "go", "begin", "quit");

        assertThat(quit.effects()).containsExactly("bye", "stop 1");
        assertThat(quit.facts().has(JOB)).isFalse();
    }

    @Test
    void byDefaultTheRowsTargetOwnsIt() {
        var machine = bare().row("ended").from(QUEUED).onReply(JOB).to(IDLE).build();

        assertThat(machine.owners(JOB)).containsExactly(new Place.State<>(QUEUED));
        assertThat(after(machine, "go", "begin").effects()).containsExactly("stop 1");
    }

    @Test
    void aStaleReplyIsRefusedWithItsReasonWhereverItArrives() {
        var machine = worker().build();
        var why = List.of(new Blocked("ended", "job awaits this reply"));

        assertThat(after(machine, "go", "quit", "go", new Done(1))).extracting("candidates").isEqualTo(why);
        assertThat(after(machine, "go", "quit", new Done(1))).extracting("candidates").isEqualTo(why);
        assertThat(after(machine, "go", new Done(1), new Done(1))).extracting("candidates").isEqualTo(why);
    }

    @Test
    void aRowMayTakeStaleRepliesOnPurposeAndTheRequestStaysOpen() {
        var machine = bare().owner(BUSY, JOB)
                .row("late").from(IDLE, QUEUED).onStale(Done.class).stay()
                .row("ended").from(BUSY).onReply(JOB).to(IDLE)
                .build();

        var late = after(machine, "go", "quit", "go", new Done(1));

        assertThat(late).extracting("row").isEqualTo("late");
        assertThat(late.facts().number(JOB)).hasValue(2);
        assertThat(after(machine, "go", new Done(1))).extracting("row").isEqualTo("ended");
    }

    @Test
    void askingAgainCancelsTheOpenAskingFirstAndARowMayCancelToo() {
        var machine = worker()
                .row("again").from(BUSY).on("again").stay().ask(JOB)
                .row("drop").from(BUSY).on("drop").stay().cancel(JOB)
                .build();

        assertThat(after(machine, "go", "again").effects()).containsExactly("stop 1", "job 2");
        assertThat(after(machine, "go", "drop").effects()).containsExactly("stop 1");
        assertThat(after(machine, "go", "drop", "quit").effects()).isEmpty();
    }

    @Test
    void requestsThatShareATypeOfReplyNeverShareANumber() {
        var review = job("review");
        var machine = worker()
                .onEntry(WORKING).ask(review)
                .row("reviewed").from(WORKING).onReply(review).stay()
                .build();

        assertThat(after(machine, "go", "begin", new Done(2))).extracting("row").isEqualTo("reviewed");
        assertThat(after(machine, "go", "begin", new Done(1)).effects()).containsExactly("stop 2");
    }

    @Test
    void aReplyWithNoNumberCountsOnlyWhileTheRequestIsOpen() {
        var machine = worker()
                .row("look").from(IDLE).on("look").stay().ask(READ)
                .row("seen").from(IDLE).onReply(READ).stay()
                .build();

        assertThat(after(machine, "look", new Read())).isInstanceOf(Decision.Taken.class);
        assertThat(after(machine, "look", new Read(), new Read())).isInstanceOf(Decision.Refused.class);
    }

    @Test
    void aRequestWhoseReplyNoRowTakesFailsTheBuild() {
        assertThatThrownBy(bare()::build).hasMessage("machine 'worker' is invalid: "
                + "row 'go' asks request 'job', but no row in QUEUED takes its reply Ended with onReply");
        assertThatThrownBy(bare().row("ended").from(WORKING).onReply(JOB).to(IDLE)::build).hasMessageContainingAll(
                "no row in QUEUED takes its reply", "in WORKING, row 'ended' waits for request 'job' outside its owners [QUEUED]");
    }

    @Test
    void eachKindOfASealedReplyNeedsARow() {
        var builder = bare().row("done").from(QUEUED).onReply(JOB, Done.class).to(IDLE);

        assertThatThrownBy(builder::build).hasMessageEndingWith("no row in QUEUED takes its reply Died with onReply");
        assertThat(after(builder.row("died").from(QUEUED).onReply(JOB, Died.class).stay().build(), "go", new Died(1)))
                .extracting("row").isEqualTo("died");
    }

    @Test
    void aPlainRowOnANumberedReplyFailsTheBuild() {
        assertThatThrownBy(worker().row("careless").from(IDLE).on(Done.class).stay()::build).hasMessageContaining(
                "row 'careless' is on a request's numbered reply, so it needs onReply or onStale");
    }

    @Test
    void aRowOnASupertypeTakesNoNumberedReply() {
        var machine = bare().owner(BUSY, JOB)
                .row("anything else").from(BUSY).on(Object.class).stay()
                .row("ended").from(BUSY).onReply(JOB).to(IDLE)
                .build();

        assertThat(after(machine, "go", new Done(1))).extracting("row").isEqualTo("ended");
        assertThat(after(machine, "go", new Done(9))).isInstanceOf(Decision.Refused.class);
        assertThat(after(machine, "go", new Read())).extracting("row").isEqualTo("anything else");
    }

    @Test
    void eachStateThatCanRestWithTheRequestOpenNeedsARow() {
        var builder = bare().owner(BUSY, JOB).row("ended").from(QUEUED).onReply(JOB).to(WORKING);

        assertThatThrownBy(builder::build).hasMessageEndingWith("no row in WORKING takes its reply Ended with onReply");
        assertThat(after(builder.row("on").from(WORKING).eventless().to(IDLE).build(), "go", "begin").effects())
                .containsExactly("stop 1");
    }

    @Test
    void aStateThatOnlyTheReplyLeadsToNeedsNoRow() {
        var machine = Machine.<State, Waits, Object, String>builder("worker", IDLE)
                .waitsIn(waits -> waits, (old, waits) -> waits).owner(BUSY, JOB)
                .row("go").from(IDLE).on("go").to(QUEUED).ask(JOB)
                .row("ended").from(QUEUED).onReply(JOB).to(WORKING)
                .build();

        assertThat(after(machine, "go", new Done(1)).state()).isEqualTo(WORKING);
    }

    @Test
    void aNamesakeCannotStandInForTheRequest() {
        var careless = Request.<Waits, String>of("job", (facts, number) -> "").answeredByAny(Ended.class);

        assertThatThrownBy(bare().row("ended").from(QUEUED).onReply(careless).to(IDLE)::build)
                .hasMessageEndingWith("row 'ended' waits for request 'job', but row 'go' begins another of that name");
    }

    @Test
    void anUpdateThatStartsTheFactsAfreshKeepsTheWaits() {
        var machine = worker()
                .row("reset").from(State.values()).on("reset").stay()
                        .update((facts, event) -> Waits.NONE).emit(Emit.noted("note", (facts, event) -> Waits.NONE, (facts, event) -> ""))
                .build();

        assertThat(after(machine, "go", "reset").facts().number(JOB)).hasValue(1);
        assertThat(after(machine, "go", "quit", "reset", "go").effects()).containsExactly("job 2");
    }

    @Test
    void anAskingThatTheSameRowEndsFailsTheBuild() {
        assertThatThrownBy(worker().onEntry(QUEUED).ask(JOB)::build)
                .hasMessageEndingWith("row 'go', with the entries on its way, asks request 'job' twice");
        assertThatThrownBy(worker().onEntry(BUSY).cancel(JOB)::build)
                .hasMessageEndingWith("row 'go', with the entries on its way, asks request 'job' and cancels it");
    }

    @Test
    void ownersMustBeClear() {
        assertThatThrownBy(bare().row("again").from(BUSY).on("again").stay().ask(JOB)::build).hasMessageContaining(
                "request 'job' has the overlapping owners [QUEUED, busy], from row 'go' and row 'again'");
        assertThatThrownBy(worker().row("early").from(IDLE).on("early").stay().ask(JOB)::build)
                .hasMessageContaining("row 'early' begins request 'job' outside its owners [busy]");
        assertThatThrownBy(worker().onExit(QUEUED).ask(JOB)::build)
                .hasMessageContaining("the exit from QUEUED begins request 'job', which only a row or an entry may do");
    }

    @Test
    void namesMustBeKnownAndUnique() {
        assertThatThrownBy(worker().onEntry(WORKING).ask(job("job"))::build)
                .hasMessageContaining("different requests or timers are named 'job'");
        assertThatThrownBy(worker().row("seen").from(IDLE).onReply(READ).stay()::build)
                .hasMessageContaining("row 'seen' waits for request 'read', which no row or entry asks");
        assertThatThrownBy(worker().cancel(READ)::build).hasMessageContaining("row 'ended' cancels request 'read', which");
        assertThatThrownBy(worker().row("old").from(IDLE).onStale(Read.class).stay()::build)
                .hasMessageContaining("row 'old' takes a stale Read, which answers no request");
    }

    @Test
    void theWaitsNeedAFieldThatKeepsThem() {
        var builder = Machine.<State, Waits, Object, String>builder("worker", IDLE);
        builder.row("go").from(IDLE).on("go").to(QUEUED).ask(JOB).row("ended").from(QUEUED).onReply(JOB).to(WORKING);

        assertThatThrownBy(builder::build).hasMessageContaining("waitsIn must name the field");
        var forgetful = builder.waitsIn(waits -> waits, (old, waits) -> old).build();
        assertThatThrownBy(() -> after(forgetful, "go")).hasMessageContaining("lost its waits");
    }
    // spotless:on

    // spotless:off
    @Test
    void aNamedRequestIsAskedByWhicheverEffectARowEmits() {
        Request<Waits, Ended, String> job = Request.<Waits, String>named("job")
                .cancelledBy((facts, number) -> "stop " + number).answeredBy(Ended.class, Ended::job);
        var machine = Machine.<State, Waits, Object, String>builder("worker", IDLE).waitsIn(waits -> waits, (old, waits) -> waits)
                .owner(BUSY, job)
                .row("plan").from(IDLE).on("go").to(QUEUED).emit(Emit.<Waits, Object, String>of("plan", (waits, event) -> "plan " + waits.asked()).asking(job))
                .row("write").from(QUEUED).on("begin").to(WORKING).emit(Emit.<Waits, Object, String>of("write", (waits, event) -> "write " + waits.asked()).asking(job))
                .row("ask bare").from(IDLE).on("bare").to(QUEUED).ask(job)
                .row("ended").from(BUSY).onReply(job).to(IDLE)
                .build();

        assertThat(after(machine, "go", "begin").effects()).containsExactly("stop 1", "write 2");
        assertThat(after(machine, "go", "begin", new Done(1)).state()).isEqualTo(WORKING);
        assertThat(after(machine, "go", "begin", new Done(2)).state()).isEqualTo(IDLE);
        assertThatThrownBy(() -> after(machine, "bare")).hasMessageContaining("request 'job' has no effect of its own");
    }
    // spotless:on
}
