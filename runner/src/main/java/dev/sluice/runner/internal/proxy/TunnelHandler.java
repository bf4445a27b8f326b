package dev.sluice.runner.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ConnectHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IO;
import org.eclipse.jetty.util.Promise;

/** Serves CONNECT, by the route that the router gives, and hands other requests on. */
final class TunnelHandler extends ConnectHandler {
    static final int CONNECT_MILLIS = 15_000;

    private static final int UPSTREAM_ANSWER_MILLIS = 120_000;
    private static final int LONGEST_UPSTREAM_ANSWER = 64 * 1024;
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.\\d +(\\d{3})");

    private final Router router;
    private final FailureNotices notices;

    TunnelHandler(Router router, FailureNotices notices, Handler next) {
        super(next);
        this.router = router;
        this.notices = notices;
        setIdleTimeout(0);
        setBufferSize(32 * 1024);
    }

    /** Connecting blocks a thread. */
    @Override
    public InvocationType getInvocationType() {
        return InvocationType.BLOCKING;
    }

    @Override
    protected void connectToServer(Request request, String host, int port, Promise<SocketChannel> promise) {
        try {
            promise.succeeded(open(router.route(new Destination(host, port), true)));
        } catch (ProxyException e) {
            promise.failed(e);
        }
    }

    @Override
    protected void onConnectFailure(Request request, Response response, Callback callback, Throwable failure) {
        if (failure instanceof ProxyException explained) {
            notices.answer(explained, response, callback);
        } else {
            super.onConnectFailure(request, response, callback, failure);
        }
    }

    private static SocketChannel open(Route route) throws ProxyException {
        IOException first = null;
        for (InetSocketAddress address : route.addresses()) {
            try {
                return open(route, address);
            } catch (IOException e) {
                first = first == null ? e : first;
            }
        }
        throw route.unreachable(first == null ? "it has no address" : FailureNotices.reason(first));
    }

    private static SocketChannel open(Route route, InetSocketAddress address) throws IOException, ProxyException {
        SocketChannel channel = SocketChannel.open();
        try {
            Socket socket = channel.socket();
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.connect(address, CONNECT_MILLIS);
            Upstream upstream = route.upstream();
            if (upstream != null) {
                int status = askForTunnel(socket, route.destination(), upstream);
                if (status / 100 != 2) {
                    throw route.unreachable(upstream.explain(status));
                }
            }
            channel.configureBlocking(false);
            return channel;
        } catch (IOException | ProxyException e) {
            IO.close(channel);
            throw e;
        } catch (UnsupportedAddressTypeException noSuchFamily) {
            IO.close(channel);
            throw new SocketException("this machine has no IPv6");
        }
    }

    private static int askForTunnel(Socket socket, Destination destination, Upstream upstream) throws IOException {
        String login =
                upstream.credentials() == null ? "" : "Proxy-Authorization: Basic " + upstream.credentials() + "\r\n";
        String request = "CONNECT " + destination + " HTTP/1.1\r\nHost: " + destination + "\r\n" + login + "\r\n";
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        socket.setSoTimeout(UPSTREAM_ANSWER_MILLIS);
        Matcher status = STATUS.matcher(readHead(socket.getInputStream()));
        if (!status.lookingAt()) {
            throw new EOFException();
        }
        return Integer.parseInt(status.group(1));
    }

    /** Reads a byte at a time, since what follows the empty line belongs to the job. */
    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        int previous = 0;
        while (head.length() < LONGEST_UPSTREAM_ANSWER) {
            int next = in.read();
            if (next < 0) {
                break;
            }
            if (next == '\n' && previous == '\n') {
                return head.toString();
            }
            previous = next == '\r' ? previous : next;
            head.append((char) next);
        }
        throw new EOFException();
    }
}
