package dev.sluice.runner.internal.proxy;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.client.transport.HttpConversation;
import org.eclipse.jetty.client.transport.HttpDestination;
import org.eclipse.jetty.client.transport.HttpRequest;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.proxy.ProxyHandler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Passes requests for http:// URLs on, as unchanged as HTTP allows, by the route that the router gives. */
final class PlainHttpHandler extends ProxyHandler.Forward {
    private final Router router;
    private final FailureNotices notices;

    PlainHttpHandler(Router router, FailureNotices notices) {
        this.router = router;
        this.notices = notices;
        // Unused, but Jetty would otherwise look this machine's name up.
        setViaHost("sluice");
    }

    @Override
    protected HttpClient newHttpClient() {
        ClientConnector connector = new ClientConnector();
        connector.setSelectors(1);
        connector.setExecutor(getServer().getThreadPool());
        connector.setScheduler(getServer().getScheduler());
        connector.setByteBufferPool(getServer().getByteBufferPool());
        connector.setSslContextFactory(new SslContextFactory.Client() {
            @Override
            protected void doStart() {
                // The proxy speaks no TLS, and loading the trust store would double its start-up time.
            }
        });
        HttpClientTransportOverHTTP transport = new HttpClientTransportOverHTTP(connector);
        transport.setHeaderCacheCaseSensitive(true);
        return new HttpClient(transport);
    }

    @Override
    protected void configureHttpClient(HttpClient client) {
        super.configureHttpClient(client);
        client.setUserAgentField(null);
        client.setDefaultRequestContentType(null);
        client.setConnectTimeout(TunnelHandler.CONNECT_MILLIS);
        client.setIdleTimeout(0);
        client.setMaxConnectionsPerDestination(1);
        client.setMaxDestinations(Integer.MAX_VALUE);
        client.setMaxRequestHeadersSize(2 * ProxyServer.LONGEST_HEAD);
        client.setMaxResponseHeadersSize(ProxyServer.LONGEST_HEAD);
        // The client looks nothing up: it gets the addresses that were judged.
        client.setSocketAddressResolver((host, port, context, promise) -> {
            var destination = (HttpDestination) Objects.requireNonNull(context.get(HttpDestination.CONTEXT_KEY));
            promise.succeeded(((Unshared) destination.getOrigin().getTag()).route.addresses());
        });
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        try {
            return super.handle(new Routed(request, route(request)), response, callback);
        } catch (ProxyException e) {
            notices.answer(e, response, callback);
            return true;
        }
    }

    private Route route(Request request) throws ProxyException {
        HttpURI uri = request.getHttpURI();
        Destination destination =
                new Destination(Objects.requireNonNullElse(uri.getHost(), ""), uri.getPort() > 0 ? uri.getPort() : 80);
        if (!"http".equalsIgnoreCase(uri.getScheme())) {
            throw ProxyException.refused(
                    new Destination(destination.host(), uri.getPort() > 0 ? uri.getPort() : 443),
                    "since a client must use CONNECT for anything but http://");
        }
        Route route = router.route(destination, false);
        if (credentials(route) != null
                && List.of("TRACE", "TRACK").contains(request.getMethod().toUpperCase(Locale.ROOT))) {
            throw ProxyException.refused(destination, "since a TRACE would echo the proxy's password");
        }
        return route;
    }

    @Override
    protected org.eclipse.jetty.client.Request newProxyToServerRequest(Request request, HttpURI uri) {
        Route route = ((Routed) request).route;
        String path = uri.getPath() == null || uri.getPath().isEmpty() ? "/" : uri.getPath();
        String target = route.upstream() == null ? path : "http://" + authority(route.destination()) + path;
        // The route stands in for the origin. The target bypasses java.net.URI, which rejects much that servers take.
        return new HttpRequest(getHttpClient(), new HttpConversation(), URI.create("http://route.invalid")) {
            @Override
            public String getPath() {
                return target;
            }

            @Override
            public @Nullable String getQuery() {
                return uri.getQuery();
            }
        }.method(request.getMethod()).tag(new Unshared(route));
    }

    @Override
    protected void sendProxyToServerRequest(
            Request request, org.eclipse.jetty.client.Request onward, Response response, Callback callback) {
        var pool = getHttpClient().resolveDestination(onward);
        super.sendProxyToServerRequest(
                request,
                onward,
                response,
                Callback.from(callback, () -> getHttpClient().removeDestination(pool)));
    }

    @Override
    protected void addProxyHeaders(Request request, org.eclipse.jetty.client.Request onward) {
        Route route = ((Routed) request).route;
        onward.headers(headers -> {
            headers.put(HttpHeader.HOST, authority(route.destination()));
            headers.put(HttpHeader.CONNECTION, "close");
            if (credentials(route) != null) {
                headers.put(HttpHeader.PROXY_AUTHORIZATION, "Basic " + credentials(route));
            }
        });
    }

    @Override
    protected org.eclipse.jetty.client.Response.CompleteListener newServerToProxyResponseListener(
            Request request, org.eclipse.jetty.client.Request onward, Response response, Callback callback) {
        return new Relay((Routed) request, onward, response, callback);
    }

    @Override
    protected void onServerToProxyResponseFailure(
            Request request,
            org.eclipse.jetty.client.Request onward,
            org.eclipse.jetty.client.Response answer,
            Response response,
            Callback callback,
            Throwable failure) {
        if (response.isCommitted()) {
            callback.failed(failure);
        } else if (failure instanceof ProxyException explained) {
            notices.answer(explained, response, callback);
        } else {
            notices.answer(((Routed) request).route.unreachable(FailureNotices.reason(failure)), response, callback);
        }
    }

    private static String authority(Destination destination) {
        return destination.port() == 80 ? Hosts.bracketed(destination.host()) : destination.toString();
    }

    private static @Nullable String credentials(Route route) {
        Upstream upstream = route.upstream();
        return upstream == null ? null : upstream.credentials();
    }

    /**
     * A tag that equals no other, so that each request gets a connection of its own. A kept one may be closed just as it
     * is reused, and a body can't be sent twice.
     */
    private static final class Unshared {
        private final Route route;

        Unshared(Route route) {
            this.route = route;
        }
    }

    private static final class Routed extends Request.Wrapper {
        private final Route route;
        private final HttpFields headers;

        Routed(Request request, Route route) {
            super(request);
            this.route = route;
            // Jetty then sends 100 Continue itself, rather than wait for a server that may never send it.
            this.headers = HttpFields.build(request.getHeaders()).remove(HttpHeader.EXPECT);
        }

        @Override
        public HttpFields getHeaders() {
            return headers;
        }
    }

    /** Copies an answer to the job, but for the parts in which an upstream may quote its password. */
    private final class Relay extends ProxyResponseListener {
        private final Route route;
        private final Response response;
        private boolean withheld;

        Relay(Routed request, org.eclipse.jetty.client.Request onward, Response response, Callback callback) {
            super(request, onward, response, callback);
            this.route = request.route;
            this.response = response;
        }

        @Override
        public void onHeaders(org.eclipse.jetty.client.Response answer) {
            Upstream upstream = route.upstream();
            if (upstream != null && answer.getStatus() == 407) {
                withheld = true;
                var unused = answer.abort(route.unreachable(upstream.explain(407)));
                return;
            }
            super.onHeaders(answer);
            String credentials = credentials(route);
            if (credentials == null) {
                return;
            }
            HttpFields.Mutable headers = response.getHeaders();
            for (HttpField field : answer.getHeaders()) {
                if (field.getValue().contains(credentials)) {
                    headers.remove(field.getName());
                }
            }
            // A proxy's error page may quote the request, and can't be told from the server's. An API's is JSON.
            withheld = answer.getStatus() >= 400
                    && !String.valueOf(headers.get(HttpHeader.CONTENT_TYPE)).contains("json");
            if (withheld) {
                headers.remove(HttpHeader.CONTENT_LENGTH);
                headers.remove(HttpHeader.CONTENT_ENCODING);
            }
        }

        @Override
        public void onContentSource(org.eclipse.jetty.client.Response answer, Content.Source content) {
            if (answer.getStatus() != 200 || answer.getHeaders().contains(HttpHeader.CONTENT_LENGTH)) {
                super.onContentSource(answer, content);
                return;
            }
            // A stream's headers go at once, since its first event may be minutes away.
            response.write(
                    false,
                    BufferUtil.EMPTY_BUFFER,
                    Callback.from(() -> super.onContentSource(answer, content), content::fail));
        }

        @Override
        public void onContent(org.eclipse.jetty.client.Response answer, Content.Chunk chunk, Runnable more) {
            if (withheld) {
                more.run();
            } else {
                super.onContent(answer, chunk, more);
            }
        }
    }
}
