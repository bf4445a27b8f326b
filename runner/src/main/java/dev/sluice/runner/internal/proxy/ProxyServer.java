package dev.sluice.runner.internal.proxy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.unixdomain.server.UnixDomainServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Jetty, set up as a forward proxy on a unix socket. */
final class ProxyServer {
    static final int LONGEST_HEAD = 64 * 1024;

    private ProxyServer() {}

    static void start(Path socket, Router router, FailureNotices notices) throws Exception {
        QueuedThreadPool threads = new QueuedThreadPool(256, 2);
        threads.setReservedThreads(0);
        Server server = new Server(threads);
        UnixDomainServerConnector connector =
                new UnixDomainServerConnector(server, 0, 1, new HttpConnectionFactory(configuration()));
        // Bound under another name, so that whoever sees the socket can connect to it.
        Path unready = Path.of(socket.toString().concat("~"));
        Files.deleteIfExists(unready);
        connector.setUnixDomainPath(unready);
        connector.setAcceptQueueSize(1024);
        connector.setIdleTimeout(0);
        server.addConnector(connector);
        server.setHandler(new TunnelHandler(router, notices, new OnDemand(router, notices)));
        server.start();
        Files.move(unready, socket, StandardCopyOption.ATOMIC_MOVE);
    }

    private static HttpConfiguration configuration() {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendDateHeader(false);
        http.setSendServerVersion(false);
        http.setHeaderCacheCaseSensitive(true);
        http.setRequestHeaderSize(LONGEST_HEAD);
        http.setMaxResponseHeaderSize(2 * LONGEST_HEAD);
        // A path means nothing to the proxy, and only the request line says where a request goes.
        http.setUriCompliance(UriCompliance.UNSAFE);
        http.setHttpCompliance(HttpCompliance.RFC9110.with("PROXY", HttpCompliance.Violation.MISMATCHED_AUTHORITY));
        return http;
    }

    /** Starts Jetty's client at the first plain request, which most jobs never make. */
    private static final class OnDemand extends Handler.Abstract {
        private final Router router;
        private final FailureNotices notices;
        private @Nullable Handler started;

        OnDemand(Router router, FailureNotices notices) {
            this.router = router;
            this.notices = notices;
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) throws Exception {
            return handler().handle(request, response, callback);
        }

        private synchronized Handler handler() throws Exception {
            if (started == null) {
                Handler handler = new PlainHttpHandler(router, notices);
                handler.setServer(getServer());
                handler.start();
                started = handler;
            }
            return started;
        }
    }
}
