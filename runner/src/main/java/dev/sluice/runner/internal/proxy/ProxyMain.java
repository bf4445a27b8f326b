package dev.sluice.runner.internal.proxy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code java -jar proxy.jar SOCKET [ALLOWED...]} serves one job, until a signal ends it. */
public final class ProxyMain {
    private ProxyMain() {}

    public static void main(String[] args) {
        if (args.length == 0) {
            System.err.println("Usage: java -jar proxy.jar SOCKET [HOST[:PORT]...]");
            System.exit(2);
        }
        // Standard error is the job's, and Jetty's log would quote paths and headers.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        // Jetty would otherwise start JMX and list every locale, which takes a third of the start-up time.
        System.setProperty("java.locale.providers", "SPI");
        System.setProperty("org.eclipse.jetty.util.referencesPerCacheLine", "16");
        try {
            List<AllowedHost> allowed = new ArrayList<>();
            for (int i = 1; i < args.length; i++) {
                allowed.add(AllowedHost.parse(args[i]));
            }
            Router router = new Router(allowed, new UpstreamSettings(System.getenv()), new Network.Real());
            ProxyServer.start(Path.of(args[0]), router, new FailureNotices(System.err));
        } catch (Exception e) {
            String cause = e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")";
            System.err.println("Sluice's sandbox could not start its proxy: " + e.getMessage() + cause);
            System.exit(1);
        }
    }
}
