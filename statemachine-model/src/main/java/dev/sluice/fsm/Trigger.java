package dev.sluice.fsm;

import java.util.List;
import java.util.stream.Collectors;

/** What makes a machine try a row. Later releases may add kinds. */
public sealed interface Trigger {
    /** A type that covers what the row is given: its events, or {@link Tick}. */
    Class<?> eventType();

    /** How a diagram or a table says it. */
    String label();

    /** An event of this type or a subtype. */
    record Type(Class<?> eventType) implements Trigger {
        @Override
        public String label() {
            return eventType.getSimpleName();
        }
    }

    /** An event that equals one of these. */
    record Constants(List<?> values) implements Trigger {
        public Constants {
            values = List.copyOf(values);
        }

        @Override
        public Class<?> eventType() {
            List<Class<?>> types = values.stream()
                    .<Class<?>>map(value ->
                            value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass())
                    .distinct()
                    .toList();
            return types.size() == 1 ? types.get(0) : Object.class;
        }

        @Override
        public String label() {
            return values.stream().map(String::valueOf).collect(Collectors.joining(" or "));
        }
    }

    /** The reply, of this type, to the open request. */
    record Reply(Request<?, ?, ?> request, Class<?> eventType) implements Trigger {
        @Override
        public String label() {
            return eventType.getSimpleName() + " answers " + request.name();
        }
    }

    /** A reply of this type that no open request awaits. */
    record Stale(Class<?> eventType) implements Trigger {
        @Override
        public String label() {
            return "stale " + eventType.getSimpleName();
        }
    }

    /** The timer is due. */
    record After(Timer<?> timer) implements Trigger {
        @Override
        public Class<?> eventType() {
            return Tick.class;
        }

        @Override
        public String label() {
            return "after " + timer.label();
        }
    }

    /** Nothing but the row's guards. */
    record Eventless() implements Trigger {
        @Override
        public Class<?> eventType() {
            return Tick.class;
        }

        @Override
        public String label() {
            return "at once";
        }
    }
}
