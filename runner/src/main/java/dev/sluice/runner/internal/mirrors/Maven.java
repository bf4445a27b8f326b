package dev.sluice.runner.internal.mirrors;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Maven's settings. They are written anew from named elements, so nothing else in the file can come along. */
record Maven(Carried carried, Origin source) {
    private static final String NO_REPOSITORY = wrap(
            "mirrors", wrap("mirror", leaf("id", "withheld") + leaf("mirrorOf", "*") + leaf("url", Carried.NOWHERE)));

    static void carry(OperatorHome operator, Carried carried, OptionalInt proxyPort) {
        operator.installation("mvn")
                .ifPresent(maven -> new Maven(carried, Origin.SYSTEM).allowed(maven.resolve("conf/settings.xml")));
        Path file = operator.path(".m2/settings.xml");
        String proxies = proxyPort.stream()
                .mapToObj(port -> proxy("http", port) + proxy("https", port))
                .collect(joining());
        String settings = new Maven(carried, operator.file(file)).allowed(file) + wrap("proxies", proxies);
        carried.file(".m2/settings.xml", wrap("settings", settings));
    }

    private static String proxy(String protocol, int port) {
        return wrap(
                "proxy",
                leaf("id", "sluice-" + protocol)
                        + leaf("protocol", protocol)
                        + leaf("host", "127.0.0.1")
                        + leaf("port", Integer.toString(port))
                        + leaf("nonProxyHosts", JvmProxy.LOOPBACK));
    }

    private String allowed(Path file) {
        return carried.read(file, source)
                .map(String::strip)
                .map(this::allowedIn)
                .orElse(NO_REPOSITORY);
    }

    private String allowedIn(String text) {
        if (text.isEmpty()) {
            return "";
        }
        try {
            Node root = parser().parse(new InputSource(new StringReader(text))).getDocumentElement();
            return list(root, "mirrors", "mirror", this::mirror)
                    + list(root, "servers", "server", this::server)
                    + list(root, "profiles", "profile", this::profile)
                    + each(root, "activeProfiles", active -> copy(active, "activeProfile"));
        } catch (SAXException | IOException | ParserConfigurationException e) {
            // The parser's message may quote the file.
            carried.broken(source, "isn't well-formed XML");
            return NO_REPOSITORY;
        }
    }

    private static DocumentBuilder parser() throws ParserConfigurationException {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
        factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
        factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
        factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        DocumentBuilder parser = factory.newDocumentBuilder();
        parser.setErrorHandler(new DefaultHandler());
        return parser;
    }

    private String mirror(Node mirror) {
        String rest = copy(mirror, "id", "mirrorOf", "layout", "mirrorOfLayouts", "blocked");
        // A blocked mirror only stops downloads, so its address must not become an endpoint.
        return text(mirror, "blocked").equalsIgnoreCase("true")
                ? rest + leaf("url", "http://0.0.0.0/")
                : withUrl(rest, carried.url(text(mirror, "url"), source));
    }

    private static String withUrl(String rest, Optional<String> url) {
        return url.map(plain -> rest + leaf("url", plain)).orElse("");
    }

    private String server(Node server) {
        String login = isPassed(text(server, "password")) ? copy(server, "username", "password") : "";
        List<Node> headers = children(server, "configuration")
                .flatMap(configuration -> children(configuration, "httpHeaders"))
                .flatMap(all -> children(all, "property"))
                .toList();
        String passedHeaders = headers.stream()
                .filter(header -> isPassed(text(header, "value").replaceFirst("^(Bearer|Basic) ", "")))
                .map(header -> wrap("property", copy(header, "name", "value")))
                .collect(joining());
        String kept = login + wrap("configuration", wrap("httpHeaders", passedHeaders));
        if ((login.isEmpty() && !text(server, "password").isEmpty()) || (kept.isEmpty() && !headers.isEmpty())) {
            carried.withhold("the login for the server " + text(server, "id"), source);
        }
        return kept.isEmpty() ? "" : copy(server, "id") + kept;
    }

    private boolean isPassed(String value) {
        return carried.refersToPassed(value, "env.");
    }

    private String profile(Node profile) {
        Function<Node, String> repository = it -> withUrl(
                copy(it, "id", "layout") + policy(it, "releases") + policy(it, "snapshots"),
                // Maven would go on from a dead repository to Central, which checks who owns a name.
                carried.url(withBase(text(it, "url"), profile), source).filter(url -> !url.equals(Carried.NOWHERE)));
        String repositories = list(profile, "repositories", "repository", repository)
                + list(profile, "pluginRepositories", "pluginRepository", repository);
        // A profile without repositories stays: Maven warns of an active one that is missing.
        return copy(profile, "id") + each(profile, "activation", Maven::activation) + repositories;
    }

    /** Fills in a property of the profile that starts the URL, since properties don't carry over. */
    private static String withBase(String url, Node profile) {
        int end = url.indexOf('}');
        return url.startsWith("${") && end > 0
                ? children(profile, "properties")
                        .flatMap(properties -> children(properties, url.substring(2, end)))
                        .map(base -> base.getTextContent().strip() + url.substring(end + 1))
                        .findFirst()
                        .orElse(url)
                : url;
    }

    private static String policy(Node repository, String name) {
        return each(repository, name, policy -> copy(policy, "enabled", "updatePolicy", "checksumPolicy"));
    }

    private static String activation(Node activation) {
        return copy(activation, "activeByDefault", "jdk")
                + each(activation, "os", os -> copy(os, "name", "family", "arch", "version"))
                + each(activation, "property", property -> copy(property, "name", "value"))
                + each(activation, "file", file -> copy(file, "exists", "missing"));
    }

    private static Stream<Node> children(Node parent, String name) {
        NodeList all = parent.getChildNodes();
        return IntStream.range(0, all.getLength())
                .mapToObj(all::item)
                .filter(child -> child.getNodeName().equals(name));
    }

    private static String text(Node parent, String name) {
        return children(parent, name)
                .map(Node::getTextContent)
                .collect(joining())
                .strip();
    }

    private static String list(Node parent, String plural, String name, Function<Node, String> content) {
        return each(parent, plural, all -> each(all, name, content));
    }

    private static String each(Node parent, String name, Function<Node, String> content) {
        return children(parent, name)
                .map(child -> wrap(name, content.apply(child)))
                .collect(joining());
    }

    private static String copy(Node parent, String... names) {
        return Arrays.stream(names)
                .flatMap(name -> children(parent, name))
                .map(child -> leaf(child.getNodeName(), child.getTextContent().strip()))
                .collect(joining());
    }

    private static String leaf(String name, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return "<" + name + ">" + escaped + "</" + name + ">\n";
    }

    private static String wrap(String name, String elements) {
        return elements.isEmpty() ? "" : "<" + name + ">\n" + elements.indent(2) + "</" + name + ">\n";
    }
}
