package dev.sluice.runner.internal.proxy;

/** The host, in its {@linkplain Hosts#plain plain} form, and the port that a job asks for. */
record Destination(String host, int port) {
    Destination {
        host = Hosts.plain(host);
    }

    @Override
    public String toString() {
        return Hosts.bracketed(host) + ":" + port;
    }
}
