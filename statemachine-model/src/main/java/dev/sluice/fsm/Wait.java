package dev.sluice.fsm;

/**
 * Something that a machine waits for. A place owns it, and leaving that place cancels it. Its name is stored in {@link
 * Waits}, and must be unique in the machine.
 */
public abstract sealed class Wait permits Request, Timer {
    private final String name;

    /** Shared by the declared object and the copies of it that read a part's field out of the whole facts. */
    final Object origin;

    Wait(String name, Object origin) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("a request or a timer needs a name");
        }
        this.name = name;
        this.origin = origin;
    }

    public String name() {
        return name;
    }

    /** How messages speak of it. */
    String title() {
        return (this instanceof Timer ? "timer '" : "request '") + name + "'";
    }

    @Override
    public String toString() {
        return name;
    }
}
