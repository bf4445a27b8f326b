package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.proxy.AllowedHost;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a job on a private network may reach beyond public hosts, and how its tools find the way. */
record Reach(List<AllowedHost> allowed) {
    /** On the job's own loopback, above the ports that the kernel hands out. */
    static final int PROXY_PORT = 61080;

    /** Only root may listen below this port, so no server there can be brought into a sandbox. */
    static final int LOWEST_PORT = 1024;

    /** The variables that name the operator's own proxy. */
    static final List<String> PROXY_VARIABLES = Stream.of("http_proxy", "https_proxy", "all_proxy", "no_proxy")
            .flatMap(name -> Stream.of(name, name.toUpperCase(Locale.ROOT)))
            .toList();

    private static final Pattern LISTENING = Pattern.compile(":(\\p{XDigit}{4}) 0+:0000 0A ");

    static Reach of(List<String> hosts, List<URI> endpoints) {
        return new Reach(Stream.concat(
                        hosts.stream().map(AllowedHost::parse),
                        endpoints.stream().flatMap(Reach::serverOf))
                .distinct()
                .toList());
    }

    private static Stream<AllowedHost> serverOf(URI endpoint) {
        int usual = "http".equalsIgnoreCase(endpoint.getScheme()) ? 80 : 443;
        try {
            return Stream.of(AllowedHost.parse(Objects.toString(endpoint.getHost(), "") + ":"
                    + (endpoint.getPort() < 0 ? usual : endpoint.getPort())));
        } catch (IllegalArgumentException noServer) {
            return Stream.empty();
        }
    }

    static Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        for (String name : List.of("http_proxy", "https_proxy", "no_proxy")) {
            String value = name.equals("no_proxy") ? "localhost,127.0.0.1,::1" : "http://127.0.0.1:" + PROXY_PORT;
            variables.put(name, value);
            variables.put(name.toUpperCase(Locale.ROOT), value);
        }
        return variables;
    }

    /**
     * The {@code ADDRESS:PORT} of each allowed server on this machine's loopback. Tools use no proxy for those, so each gets
     * the same port on the job's. A host with no port stands for all that listen now.
     */
    List<String> forwarded() {
        Map<Integer, String> byPort = new TreeMap<>();
        allowed.stream()
                .filter(AllowedHost::isLoopback)
                .forEach(host -> (host.port().isPresent() ? host.port().stream().boxed() : listeningPorts())
                        .filter(port -> port >= LOWEST_PORT && port != PROXY_PORT)
                        .forEach(port -> byPort.putIfAbsent(port, address(host) + ":" + port)));
        return List.copyOf(byPort.values());
    }

    @Override
    public String toString() {
        return allowed.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    private static String address(AllowedHost loopback) {
        return loopback.host().contains(":")
                ? "[::1]"
                : loopback.host().matches("[\\d.]+") ? loopback.host() : "127.0.0.1";
    }

    static Stream<Integer> listeningPorts() {
        return Stream.of("tcp", "tcp6")
                .flatMap(table -> Disk.read(Path.of("/proc/net", table)).stream())
                .flatMap(text -> LISTENING.matcher(text).results())
                .map(line -> Integer.parseInt(line.group(1), 16));
    }
}
