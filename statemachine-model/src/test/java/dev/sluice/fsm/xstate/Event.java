package dev.sluice.fsm.xstate;

import java.util.List;

/** The events of every generated chart. They form a small hierarchy, so that a row can name a class of them. */
sealed interface Event {
    List<Event> ALL = List.of(Signal.A, Signal.B, Signal.C, Signal.NEXT, new Low(), new High());
    List<Class<? extends Event>> CLASSES = List.of(Event.class, Signal.class, Reading.class, Low.class, High.class);

    enum Signal implements Event {
        A,
        B,
        C,
        NEXT
    }

    sealed interface Reading extends Event {}

    record Low() implements Reading {}

    record High() implements Reading {}

    static Event named(String name) {
        return ALL.stream()
                .filter(event -> event.toString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Class<? extends Event> classNamed(String name) {
        return CLASSES.stream()
                .filter(type -> type.getSimpleName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
