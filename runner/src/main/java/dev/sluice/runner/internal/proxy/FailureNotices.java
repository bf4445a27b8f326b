package dev.sluice.runner.internal.proxy;

import java.io.IOException;
import java.io.PrintStream;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.HashSet;
import java.util.Set;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Tells the job why a request failed: in the answer, and once on standard error, since most clients hide the answer. */
final class FailureNotices {
    static final int MOST_LINES = 100;

    private final PrintStream log;
    private final Set<String> logged = new HashSet<>();

    FailureNotices(PrintStream log) {
        this.log = log;
    }

    /** Only the system's own words are quoted: Jetty's messages hold paths and headers. */
    static String reason(Throwable failure) {
        if (failure instanceof SocketTimeoutException) {
            return "the connection timed out";
        }
        if (failure instanceof SocketException && failure.getMessage() != null) {
            return failure.getMessage();
        }
        return failure instanceof IOException ? "the connection closed early" : "the exchange wasn't valid HTTP";
    }

    void answer(ProxyException failure, Response response, Callback callback) {
        log(failure.line());
        if (failure.status() != HttpStatus.FORBIDDEN_403
                && !HttpMethod.CONNECT.is(response.getRequest().getMethod())) {
            // With an error page in place of a broken connection, a health check by plain curl would exit 0.
            callback.failed(new Request.Handler.AbortException(failure));
            return;
        }
        response.reset();
        response.setStatus(failure.status());
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain").put(HttpHeader.CONNECTION, "close");
        Content.Sink.write(response, true, failure.line(), callback);
    }

    private synchronized void log(String line) {
        if (logged.size() < MOST_LINES && logged.add(line)) {
            log.print(line);
            if (logged.size() == MOST_LINES) {
                log.println("Sluice's sandbox will list no more destinations for this job.");
            }
        }
    }
}
