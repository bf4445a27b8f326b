package dev.sluice.runner.internal.mirrors;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Sends Maven, Gradle and their wrappers to the proxy, since a JVM ignores the proxy variables. */
final class JvmProxy {
    static final String LOOPBACK = "localhost|127.*|[::1]";

    private JvmProxy() {}

    static void write(Carried carried, int port) {
        List<String> properties = List.of(
                "http.proxyHost=127.0.0.1",
                "http.proxyPort=" + port,
                "https.proxyHost=127.0.0.1",
                "https.proxyPort=" + port);
        // Java leaves loopback out by default, but Gradle's own client doesn't.
        carried.file(
                ".gradle/gradle.properties",
                properties.stream().map(it -> "systemProp." + it + "\n").collect(joining())
                        + "systemProp.http.nonProxyHosts=" + LOOPBACK + "\n"
                        + "systemProp.https.nonProxyHosts=" + LOOPBACK + "\n");
        // This serves the wrapper, and a Maven with other settings. Maven 3.9 heeds the JVM's proxy only when told to.
        carried.file(
                ".mavenrc",
                "MAVEN_OPTS=\"$MAVEN_OPTS -D" + String.join(" -D", properties)
                        + " -Daether.connector.http.useSystemProperties=true\"\n");
    }
}
