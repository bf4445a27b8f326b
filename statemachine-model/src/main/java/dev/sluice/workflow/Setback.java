package dev.sluice.workflow;

/** What went wrong. The {@code detail}, which may be empty, isn't for the public. */
public record Setback(String reason, String detail) {
    public static Setback of(String reason) {
        return new Setback(reason, "");
    }

    public String inFull() {
        return (reason + "\n" + detail).strip();
    }
}
