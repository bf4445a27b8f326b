package dev.sluice.runner;

/** The configuration or an argument is wrong, so trying again unchanged won't help. */
public final class UsageException extends SluiceException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }

    public UsageException(String message, Throwable cause) {
        super(message, cause);
    }
}
