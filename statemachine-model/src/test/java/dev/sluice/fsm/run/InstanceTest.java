package dev.sluice.fsm.run;

import static dev.sluice.fsm.Courier.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Courier;
import dev.sluice.fsm.Courier.Facts;
import dev.sluice.fsm.Courier.Routed;
import dev.sluice.fsm.Courier.State;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InstanceTest {
    enum Only {
        ONE
    }

    private volatile Instant now = NOON;
    private final List<String> effects = new ArrayList<>();
    private final Instance<State, Facts, Object, String> courier =
            Instance.of(Courier.MACHINE, () -> now).onEffect(effects::add);
    private final ScheduledThreadPoolExecutor scheduler =
            (ScheduledThreadPoolExecutor) Executors.newScheduledThreadPool(1);
    private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

    @AfterEach
    void stop() {
        scheduler.shutdownNow();
    }

    private static Machine<Only, Waits, Object, String> metronome(Duration beat) {
        return Machine.<Only, Waits, Object, String>builder("metronome", Only.ONE)
                .waitsIn(waits -> waits, (old, waits) -> waits)
                .row("beat")
                .from(Only.ONE)
                .after(beat)
                .to(Only.ONE)
                .emit(Emit.of("beat"))
                .build();
    }

    private Object next() throws InterruptedException {
        return heard.poll(60, TimeUnit.SECONDS);
    }

    @Test
    void itEntersSettlesAndHandsOverEveryEffect() {
        courier.start(Facts.NONE).send("go");

        assertThat(effects).containsExactly("rest", "sort", "route #1");
        assertThat(courier.state()).isEqualTo(State.LOADING);
        assertThat(courier.isIn(State.OUT)).isTrue();
        assertThat(courier.wakeAt()).contains(NOON.plusSeconds(60));
    }

    @Test
    void dueTimersFireBeforeAnEventIsDecided() {
        courier.start(Facts.NONE).send("go");
        now = NOON.plusSeconds(60);

        assertThat(courier.send(new Routed(1))).isInstanceOf(Decision.Refused.class);
        assertThat(effects).endsWith("drop #1", "route #2");
    }

    @Test
    void aRestoredInstanceEntersNothingAgainAndFiresOverdueTimersInOrder() {
        courier.start(Facts.NONE).send("go");
        effects.clear();
        now = NOON.plus(Duration.ofDays(1));

        var restored =
                Instance.of(Courier.MACHINE, () -> now).onEffect(effects::add).restore(courier.snapshot());

        assertThat(effects).containsExactly("drop #1", "route #2", "drop #2", "rest");
        assertThat(restored.state()).isEqualTo(State.HOME);
    }

    @Test
    void aPositionThatAnotherVersionStoredIsSettledOrRefused() {
        var strange = new Facts(new Waits(0, List.of(), List.of(new Waits.Deadline("lunch", NOON))));

        assertThatThrownBy(() -> courier.restore(new Snapshot<>(State.HOME, strange)))
                .hasMessageContaining("no timer 'lunch'");
        assertThat(courier.restore(new Snapshot<>(State.SORTING, Facts.NONE)).state())
                .isEqualTo(State.LOADING);
    }

    @Test
    void aHandlerMayAnswerAtOnceAndEffectsStayInOrder() {
        courier.onEffect(effect -> {
            if (effect.equals("sort")) {
                courier.send(new Routed(1));
                courier.send("arrive");
            }
        });

        courier.start(Facts.NONE).send("go");

        assertThat(courier.state()).isEqualTo(State.ARRIVED);
        assertThat(effects).containsExactly("rest", "sort", "route #1");
    }

    @Test
    void aPositionIsSavedBeforeItsEffectsAndAFailedSaveChangesNothing() {
        courier.saveWith((snapshot, due) -> effects.add("saved " + snapshot.state() + due))
                .start(Facts.NONE);
        courier.saveWith((snapshot, due) -> {
            throw new IllegalStateException("disk full");
        });

        assertThatThrownBy(() -> courier.send("go")).hasMessage("disk full");
        assertThat(courier.snapshot()).isEqualTo(new Snapshot<>(State.HOME, Facts.NONE));
        assertThat(effects).containsExactly("saved HOME[rest]", "rest");
    }

    @Test
    void aHandlerThatFailsOnATimersEffectLosesNeitherTheOthersNorTheEvent() {
        courier.start(Facts.NONE).send("go");
        courier.onEffect(effect -> {
            throw new IllegalStateException("no " + effect);
        });
        now = NOON.plusSeconds(60);

        assertThatThrownBy(() -> courier.send(new Routed(2))).hasMessage("no drop #1");
        assertThat(effects).endsWith("drop #1", "route #2");
        assertThat(courier.state()).isEqualTo(State.DRIVING);
    }

    @Test
    void timersThatAreAlwaysDueAreAnErrorAndEmitNothing() {
        var instance = Instance.of(metronome(Duration.ZERO), () -> now).onEffect(effects::add);

        assertThatThrownBy(instance.start(Waits.NONE)::wake).hasMessageContaining("never settles");
        assertThat(effects).isEmpty();
    }

    @Test
    void aSchedulerFiresTimersUntilTheInstanceIsClosed() throws InterruptedException {
        scheduler.setRemoveOnCancelPolicy(true);
        var instance = Instance.of(metronome(Duration.ofMillis(1)), InstantSource.system())
                .onEffect(heard::add)
                .wakeOn(scheduler, heard::add)
                .start(Waits.NONE);

        assertThat(List.of(next(), next(), next())).containsOnly("beat");
        instance.close();
        assertThat(scheduler.getQueue()).isEmpty();
    }

    @Test
    void aScheduledWakeThatFailsIsReportedAndWillBeTriedAgain() throws InterruptedException {
        var full = new IllegalStateException("disk full");
        courier.start(Facts.NONE).send("go");
        courier.saveWith((snapshot, due) -> {
            throw full;
        });
        now = NOON.plusSeconds(60);

        courier.wakeOn(scheduler, heard::add);

        assertThat(next()).isSameAs(full);
        courier.saveWith((snapshot, due) -> {}).onEffect(heard::add);
        assertThat(next()).isEqualTo("drop #1");
    }

    @Test
    void anInstanceThatFailedToRestoreNeverWakes() {
        scheduler.setRemoveOnCancelPolicy(true);
        courier.start(Facts.NONE).send("go");
        var second = Instance.of(Courier.MACHINE, () -> NOON.plusSeconds(60))
                .onEffect(effects::add)
                .wakeOn(scheduler, heard::add)
                .saveWith((snapshot, due) -> {
                    throw new IllegalStateException("disk full");
                });

        assertThatThrownBy(() -> second.restore(courier.snapshot())).hasMessage("disk full");
        assertThat(scheduler.getQueue()).isEmpty();
        assertThatThrownBy(second::wake).hasMessageContaining("is closed");
    }

    @Test
    void anErrorInAScheduledWakeIsReportedAndStopsNothing() throws InterruptedException {
        var broken = new AssertionError("broken");
        try (var instance = Instance.of(metronome(Duration.ofMillis(1)), InstantSource.system())) {
            instance.onEffect(effect -> {
                        throw broken;
                    })
                    .wakeOn(scheduler, failure -> heard.add(failure.getCause()))
                    .start(Waits.NONE);

            assertThat(List.of(next(), next())).containsOnly(broken);
        }
    }

    @Test
    void eventsDoNotFillTheSchedulersQueueAndAStoppedOneIsReported() {
        courier.wakeOn(scheduler, heard::add).start(Facts.NONE).send("go");

        IntStream.range(0, 1000).forEach(i -> courier.send("nonsense"));
        assertThat(scheduler.getQueue()).hasSize(1);

        scheduler.shutdownNow();
        assertThat(courier.wakeOn(scheduler, heard::add).send(new Routed(1)).state())
                .isEqualTo(State.DRIVING);
        assertThat(heard).isNotEmpty().hasOnlyElementsOfType(RejectedExecutionException.class);
    }

    @Test
    void timePassingOpensNoEventlessRow() {
        var machine = Machine.<Only, Integer, String, String>builder("late", Only.ONE)
                .row("late")
                .from(Only.ONE)
                .eventless()
                .when(Guard.of(
                        "first time after noon",
                        (count, tick) -> count == 0 && tick.at().isAfter(NOON)))
                .stay()
                .update((count, tick) -> 1)
                .build();
        var instance = Instance.of(machine, () -> now).onEffect(effects::add).start(0);
        now = NOON.plusSeconds(1);

        assertThat(instance.wake()).isEmpty();
    }

    @Test
    void eventsFromManyThreadsAreDecidedOneAtATime() {
        var counter = Instance.of(
                        Machine.<Only, Integer, Integer, Integer>builder("counter", Only.ONE)
                                .row("add")
                                .from(Only.ONE)
                                .on(Integer.class)
                                .stay()
                                .update(Integer::sum)
                                .emit(Emit.onFacts("total", total -> total))
                                .build(),
                        () -> now)
                .onEffect(heard::add)
                .start(0);

        IntStream.range(0, 20_000).parallel().forEach(i -> counter.send(1));

        assertThat(List.copyOf(heard))
                .isEqualTo(IntStream.rangeClosed(1, 20_000).boxed().toList());
    }

    @Test
    void misuseIsNamed() {
        assertThatThrownBy(() -> Instance.of(Courier.MACHINE, () -> now).start(Facts.NONE))
                .hasMessageContaining("needs onEffect first");
        assertThatThrownBy(() -> courier.send("go")).hasMessageContaining("hasn't been started");
        courier.start(Facts.NONE).saveWith((snapshot, due) -> courier.send("go"));
        assertThatThrownBy(() -> courier.start(Facts.NONE)).hasMessageContaining("running already");
        assertThatThrownBy(() -> courier.send("go")).hasMessageContaining("is being saved");
        courier.close();
        assertThatThrownBy(() -> courier.send("go")).hasMessageContaining("is closed");
    }
}
