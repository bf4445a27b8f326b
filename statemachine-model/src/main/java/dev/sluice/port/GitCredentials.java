package dev.sluice.port;

/** A login for git over HTTP. It is offered only to {@code host}, and never put on disk or a command line. */
public record GitCredentials(String host, String user, String password) {
    @Override
    public String toString() {
        return "GitCredentials[" + user + "@" + host + "]";
    }
}
