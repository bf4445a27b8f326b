package dev.sluice.runner.internal.mirrors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects what carries over. Each URL and certificate passes through here, and leaves its secrets behind. */
final class Carried {
    /** Serves nothing. A tool with no mirror would ask the public registry, where a stranger may own a private name. */
    static final String NOWHERE = "https://mirror-withheld-by-sluice.invalid";

    /** Only a URL's start is filled in from a variable: one further on is likely to be a token. */
    private static final Pattern LEADING_VARIABLE = Pattern.compile("\\$\\{(?:env\\.)?(\\w+)(?:\\?|:?-([^{}]*))?}(.*)");

    /** A folder of packages, or none at all. Unlike a registry, it is only left out, since it mostly holds copies of public ones. */
    private static final Pattern FOLDER = Pattern.compile("(?i)(file:|[/.~]).*|");

    private final OperatorHome operator;
    private final Map<String, String> files = new TreeMap<>();
    private final Map<String, String> variables = new TreeMap<>();
    private final Set<URI> endpoints = new LinkedHashSet<>();
    private final Set<Path> certificates = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    Carried(OperatorHome operator) {
        this.operator = operator;
    }

    /** The file's text with plain line ends and no BOM, blank if there is no such file. Empty if it is {@link #broken}. */
    Optional<String> read(Path file, Origin source) {
        try {
            byte[] bytes = Files.isRegularFile(file) ? Files.readAllBytes(file) : new byte[0];
            return Optional.of(
                    new String(bytes, charset(bytes)).replace("\uFEFF", "").replaceAll("\r\n?", "\n"));
        } catch (IOException e) {
            broken(source, "can't be read");
            return Optional.empty();
        }
    }

    private static Charset charset(byte[] bytes) {
        if (bytes.length < 2) {
            return UTF_8;
        } else if (bytes[0] == (byte) 0xFE || bytes[0] == (byte) 0xFF) {
            return UTF_16;
        }
        return bytes[0] == 0 ? UTF_16BE : bytes[1] == 0 ? UTF_16LE : UTF_8;
    }

    /** Notes a mirror, and returns its URL if a job may know it. Otherwise {@link #NOWHERE}, unless jobs get the source whole. */
    Optional<String> url(String typed, Origin source) {
        if (typed.equals(NOWHERE)) {
            return inPlaceOfMirror(source);
        }
        Matcher variable = LEADING_VARIABLE.matcher(typed);
        String text = variable.matches()
                ? operator.variable(variable.group(1)).orElse(Objects.requireNonNullElse(variable.group(2), ""))
                        + variable.group(3)
                : typed;
        MirrorUrl address = MirrorUrl.parse(text).orElse(null);
        if (address == null) {
            withhold("a mirror whose address isn't a plain HTTP or HTTPS URL", source);
            return FOLDER.matcher(typed).matches() ? Optional.empty() : inPlaceOfMirror(source);
        }
        if (address.mayHoldToken()) {
            endpoints.add(address.server());
            withhold("the mirror at " + address.server() + ", whose URL seems to hold a token,", source);
            return inPlaceOfMirror(source);
        }
        if (address.hadLogin()) {
            withhold("the login for " + address.server(), source);
        }
        String url = address.server() + address.rest();
        endpoints.add(URI.create(url));
        return Optional.of(url);
    }

    private static Optional<String> inPlaceOfMirror(Origin source) {
        return source.seen() ? Optional.empty() : Optional.of(NOWHERE);
    }

    /** Notes a CA file, and returns its path if it holds certificates and no key. */
    Optional<String> certificate(String typed, Origin source) {
        try {
            Path file = operator.path(typed);
            String text = Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
            if (text.contains("CERTIFICATE-----") && !text.contains("PRIVATE KEY") && !typed.contains("\n")) {
                certificates.add(file);
                return Optional.of(file.toString());
            }
        } catch (IOException unreadable) {
            // The warning below covers this too.
        }
        warn(
                source,
                "names a CA file that is unreadable, has no certificate or has a private key, so jobs do without it.");
        return Optional.empty();
    }

    /** Whether the value is only a reference, such as {@code ${PREFIX + NAME}}, to a variable that jobs get. */
    boolean refersToPassed(String value, String prefix) {
        return operator.passedNames().stream()
                .anyMatch(name -> value.equals("${" + prefix + name + "}") || value.equals("${" + name + "?}"));
    }

    void withhold(String what, Origin source) {
        if (!source.seen()) {
            warnings.add("%s in %s isn't given to jobs. If they need it, add %s to %s."
                    .formatted(what, source.name(), source.name(), source.passedBy()));
        }
    }

    /** Such a file may name a mirror, so the caller sends its tool {@link #NOWHERE}. */
    void broken(Origin source, String why) {
        warn(source, why + ", so jobs can't install from a registry.");
    }

    private void warn(Origin source, String predicate) {
        if (!source.seen()) {
            warnings.add(source.name() + " " + predicate);
        }
    }

    void file(String name, CharSequence text) {
        if (!text.isEmpty()) {
            files.put(name, text.toString());
        }
    }

    void variable(String name, String value) {
        if (!operator.passedNames().contains(name)) {
            variables.put(name, value);
        }
    }

    Mirrors result() {
        return new Mirrors(
                Map.copyOf(files),
                Map.copyOf(variables),
                List.copyOf(endpoints),
                List.copyOf(certificates),
                List.copyOf(warnings));
    }
}
