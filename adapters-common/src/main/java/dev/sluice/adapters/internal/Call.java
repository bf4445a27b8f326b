package dev.sluice.adapters.internal;

import dev.sluice.port.ServiceException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request.
 *
 * @param writes whether it changes something, in which case an unclear reply leaves its outcome unknown
 * @param body anything that Jackson writes as JSON, such as a map
 */
public record Call(
        String method, URI uri, boolean writes, @Nullable Object body, Map<String, String> headers) {
    public static Call get(URI uri) {
        return new Call("GET", uri, false, null, Map.of());
    }

    /** A POST that changes nothing. */
    public static Call query(URI uri, Object body) {
        return new Call("POST", uri, false, body, Map.of());
    }

    public static Call write(String method, URI uri, @Nullable Object body) {
        return new Call(method, uri, true, body, Map.of());
    }

    public Call header(String name, String value) {
        var all = new HashMap<>(headers);
        all.put(name, value);
        return new Call(method, uri, writes, body, Map.copyOf(all));
    }

    /** What to make of a reply that is missing or says nothing clear. */
    ServiceException.Kind whenUnclear() {
        return writes ? ServiceException.Kind.TIMED_OUT : ServiceException.Kind.UNAVAILABLE;
    }

    /** Leaves out the address and the headers, which may be secret. */
    @Override
    public String toString() {
        return method + " " + uri.getHost();
    }
}
