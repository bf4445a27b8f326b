package dev.sluice.runner.internal.mirrors;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** pip's settings, by section and key. */
final class Pip {
    private static final List<String> KEYS = List.of("index-url", "extra-index-url", "trusted-host", "cert");
    private static final List<String> SECTIONS = List.of("global", "install", "download", "wheel", "index", "lock");

    /** A section's head, or a key whose value goes on over blank lines and those that are indented further. */
    private static final Pattern ENTRY =
            Pattern.compile("(?m)^\\h*\\[(.*)].*|^(\\h*+)(?:--)?([\\w-]+)\\h*[=:](.*(?:\\n(?:\\2\\h.*|\\h*$))*+)");

    private static final String USUAL_FILE = ".config/pip/pip.conf";

    /** pip goes on from an index that fails to the others, so a withheld one takes them all with it. The address names the cause. */
    private static final String NO_INDEX = "[global]\nno-index = true\nfind-links = " + Carried.NOWHERE + "\n";

    private Pip() {}

    static void carry(OperatorHome operator, Carried carried) {
        for (String name : List.of("pip.conf", "xdg/pip/pip.conf")) {
            Map<String, Map<String, ToolSetting>> system = new TreeMap<>();
            parse(carried, operator.etc().resolve(name), Origin.SYSTEM, system);
            allowed(system, carried);
        }
        Map<String, Map<String, ToolSetting>> sections = new TreeMap<>();
        List<Path> files = operator.variable("PIP_CONFIG_FILE")
                .map(operator::path)
                .filter(Files::exists)
                .map(List::of)
                .orElse(List.of(
                        operator.path(".pip/pip.conf"),
                        operator.path("XDG_CONFIG_HOME", ".config").resolve("pip/pip.conf")));
        files.forEach(file -> parse(carried, file, operator.file(file), sections));
        for (String key : KEYS) {
            String name = "PIP_" + key.toUpperCase(Locale.ROOT).replace('-', '_');
            operator.variable(name).ifPresent(value -> {
                sections.values().forEach(section -> section.remove(key));
                sections.computeIfAbsent("global", unused -> new TreeMap<>())
                        .put(key, new ToolSetting(value, operator.named(name)));
            });
        }
        // pip reads this file wherever XDG_CONFIG_HOME points.
        carried.file(".pip/pip.conf", allowed(sections, carried));
        // The refusal takes the place of the operator's file, so that showing that file to jobs lifts it.
        Origin usual = operator.file(operator.path(USUAL_FILE));
        sections.values().stream()
                .flatMap(section -> section.entrySet().stream())
                .filter(it -> allowed(it.getKey(), it.getValue(), carried).anyMatch(Carried.NOWHERE::equals))
                .map(it -> it.getValue().source().equals(usual) ? USUAL_FILE : ".pip/pip.conf")
                .forEach(file -> carried.file(file, NO_INDEX));
    }

    private static void parse(
            Carried carried, Path file, Origin source, Map<String, Map<String, ToolSetting>> sections) {
        Optional<String> text = carried.read(file, source);
        if (text.isEmpty()) {
            stopInstalls(carried, source);
            return;
        }
        Matcher entry = ENTRY.matcher(text.get().replaceAll("(?m)(^|\\h)[#;].*", ""));
        String section = "";
        while (entry.find()) {
            if (entry.group(1) != null) {
                section = entry.group(1).strip().toLowerCase(Locale.ROOT);
            } else if (section.isEmpty()) {
                carried.broken(source, "has a setting before its first [section]");
                stopInstalls(carried, source);
                return;
            } else if (SECTIONS.contains(section)) {
                sections.computeIfAbsent(section, unused -> new TreeMap<>())
                        .put(
                                entry.group(3).toLowerCase(Locale.ROOT).replace('_', '-'),
                                new ToolSetting(ToolSetting.unquoted(entry.group(4)), source));
            }
        }
    }

    private static void stopInstalls(Carried carried, Origin source) {
        carried.file(USUAL_FILE, source.seen() ? "" : NO_INDEX);
    }

    private static String allowed(Map<String, Map<String, ToolSetting>> sections, Carried carried) {
        StringBuilder text = new StringBuilder();
        sections.forEach((name, section) -> {
            StringBuilder lines = new StringBuilder();
            section.forEach((key, setting) -> {
                String value = allowed(key, setting, carried).collect(joining(" "));
                lines.append(value.isEmpty() ? "" : key + " = " + value + "\n");
            });
            text.append(lines.isEmpty() ? "" : "[" + name + "]\n" + lines);
        });
        return text.toString();
    }

    private static Stream<String> allowed(String key, ToolSetting setting, Carried carried) {
        Stream<String> words = Arrays.stream(setting.value().split("\\s+", -1)).map(ToolSetting::unquoted);
        return switch (setting.value().isEmpty() ? "" : key) {
            case "index-url", "extra-index-url" ->
                words.map(word -> carried.url(word, setting.source())).flatMap(Optional::stream);
            case "trusted-host" -> words.filter(host -> host.matches("([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d+)?"));
            case "cert" -> carried.certificate(setting.value(), setting.source()).stream();
            case "client-cert" -> {
                carried.withhold("the client certificate", setting.source());
                yield Stream.empty();
            }
            default -> Stream.empty();
        };
    }
}
