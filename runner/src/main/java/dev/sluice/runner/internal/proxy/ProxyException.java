package dev.sluice.runner.internal.proxy;

/** Why a request went no further. The message is shown to the job, so it holds no path, header or password. */
final class ProxyException extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;

    private ProxyException(int status, String message) {
        super(message.replaceAll("[^ -~]", "?"));
        this.status = status;
    }

    static ProxyException notAllowed(Destination destination, String kind) {
        return refused(destination, kind + ". To allow it, add " + destination + " to sandbox.hosts");
    }

    static ProxyException refused(Destination destination, String reason) {
        return new ProxyException(403, "Sluice's sandbox refused " + shown(destination) + ", " + reason + ".");
    }

    static ProxyException unreachable(Destination destination, String reason) {
        return new ProxyException(502, "Sluice's sandbox could not reach " + shown(destination) + ": " + reason + ".");
    }

    private static String shown(Destination destination) {
        String text = destination.toString();
        return text.length() <= 260 ? text : text.substring(0, 260) + "...";
    }

    int status() {
        return status;
    }

    String line() {
        return getMessage() + "\n";
    }
}
