package dev.sluice.runner.internal.secret;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The values that must not leave this machine. Any thread may ask. */
public final class KnownSecrets {
    /** Ends text that was cut short, where a secret may stop in the middle. */
    public static final String CUT = "…";

    public static final KnownSecrets NONE = new KnownSecrets(List::of);

    /** One way of writing a secret, and what people are told in its place, such as {@code $NPM_TOKEN}. */
    public record Secret(String name, String value) {
        @Override
        public String toString() {
            return name;
        }
    }

    private record Spelled(List<Secret> given, List<Secret> all) {}

    private final Supplier<List<Secret>> source;
    private volatile Spelled spelled = new Spelled(List.of(), List.of());

    /** The source is asked each time, since a service may renew its token. */
    public KnownSecrets(Supplier<List<Secret>> source) {
        this.source = source;
    }

    public KnownSecrets and(Secret another) {
        return new KnownSecrets(
                () -> Stream.concat(source.get().stream(), Stream.of(another)).toList());
    }

    /** Those that are known now, for a caller that asks too often to have the source asked each time. */
    public KnownSecrets snapshot() {
        List<Secret> given = source.get();
        return new KnownSecrets(() -> given);
    }

    /** Each secret as it is. */
    public List<Secret> given() {
        return source.get();
    }

    /** Each secret as it is, and in base64, URL-encoded and JSON-escaped. */
    public List<Secret> all() {
        List<Secret> given = source.get();
        Spelled known = spelled;
        if (!known.given().equals(given)) {
            Map<String, Secret> byValue = new LinkedHashMap<>();
            for (Secret secret : given) {
                Spellings.of(secret.value())
                        .forEach(spelling -> byValue.putIfAbsent(spelling, new Secret(secret.name(), spelling)));
            }
            known = new Spelled(given, List.copyOf(byValue.values()));
            spelled = known;
        }
        return known.all();
    }

    /** The text with each secret replaced by its name. So is the part of one that a cut, marked with …, has left. */
    public String redact(String text) {
        return Sightings.in(text, all()).replaced();
    }

    /** The same value, with every text in it redacted. */
    public <T> T redactAll(T value) {
        return all().isEmpty() ? value : Texts.rewrite(value, this::redact);
    }
}
