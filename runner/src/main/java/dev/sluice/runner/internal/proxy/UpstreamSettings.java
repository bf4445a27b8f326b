package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the usual environment variables say about the operator's own proxy. */
public final class UpstreamSettings {
    private final Map<String, String> environment;
    private final List<AllowedHost> bypassed = new ArrayList<>();
    private boolean allBypassed;

    UpstreamSettings(Map<String, String> environment) {
        this.environment = environment;
        String variable = firstSet("no_proxy");
        if (variable != null) {
            for (String entry : value(variable).split("[,;\\s]+", -1)) {
                bypass(entry);
            }
        }
    }

    /** One sentence for each proxy variable that jobs would need and can't use. None quotes a value. */
    public static List<String> problems(Map<String, String> environment) {
        UpstreamSettings settings = new UpstreamSettings(environment);
        return Stream.of("https_proxy", "http_proxy")
                .flatMap(name -> settings.problem(name).stream())
                .distinct()
                .toList();
    }

    private Optional<String> problem(String name) {
        try {
            upstream(name);
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(e.getMessage() + ".");
        }
    }

    Optional<Upstream> upstreamFor(Destination destination, List<InetAddress> addresses, boolean tunnel)
            throws ProxyException {
        for (AllowedHost entry : bypassed) {
            if (entry.coversName(destination.host(), destination.port())
                    || addresses.stream().anyMatch(address -> entry.coversAddress(address, destination.port()))) {
                return Optional.empty();
            }
        }
        try {
            // Node's fetch tunnels plain HTTP too.
            return upstream(tunnel && destination.port() != 80 ? "https_proxy" : "http_proxy");
        } catch (IllegalArgumentException e) {
            throw ProxyException.unreachable(destination, String.valueOf(e.getMessage()));
        }
    }

    private Optional<Upstream> upstream(String name) {
        String variable = firstSet(name, "all_proxy");
        return variable == null || allBypassed
                ? Optional.empty()
                : Optional.of(Upstream.parse(variable, value(variable)));
    }

    /** As in curl, a name covers its subdomains, with or without a leading dot. */
    private void bypass(String entry) {
        allBypassed |= entry.equals("*");
        String host = entry.replaceFirst("^\\*?\\.", "");
        try {
            bypassed.add(AllowedHost.parse(host));
            bypassed.add(AllowedHost.parse("*." + host));
        } catch (IllegalArgumentException ignored) {
            // An address has no subdomains, and other programs skip entries such as <local> too.
        }
    }

    private @Nullable String firstSet(String... names) {
        for (String name : names) {
            for (String variable : List.of(name, name.toUpperCase(Locale.ROOT))) {
                if (!value(variable).isEmpty()) {
                    return variable;
                }
            }
        }
        return null;
    }

    private String value(String variable) {
        return environment.getOrDefault(variable, "").strip();
    }
}
