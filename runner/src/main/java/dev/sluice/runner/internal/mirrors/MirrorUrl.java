package dev.sluice.runner.internal.mirrors;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mirror's URL, split into its server, which is safe to show, and the rest, which may hold a token. */
record MirrorUrl(URI server, String rest, boolean hadLogin) {
    private static final Pattern URL = Pattern.compile("(?i)(https?://)([^/?#]*@)?([^/?#@]+)(.*)");

    /** Any other {@code @} may end a password that has a slash in it. These name a view of an Azure feed. */
    private static final Pattern STRAY_AT = Pattern.compile("@(?!(Local|Prerelease|Release)(/|$))");

    private static final Pattern PLAIN_PATH = Pattern.compile("(?:[\\w/.~+@-]|%20|%40)*+");
    private static final Pattern CHANGE_OF_KIND = Pattern.compile("[a-z](?=[A-Z])|[a-zA-Z](?=\\d)|\\d(?=[a-zA-Z])");
    private static final Pattern LONG_RUN = Pattern.compile("[a-zA-Z\\d]{16,}");
    private static final Pattern WORDS = Pattern.compile("(?=.{0,27}$)([A-Z]?[a-z]{2,}+)+\\d{0,4}");
    private static final Pattern AZURE_PROJECT =
            Pattern.compile("/\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(?=/_packaging/)");

    static Optional<MirrorUrl> parse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches() || STRAY_AT.matcher(url.group(4)).find()) {
            return Optional.empty();
        }
        try {
            URI server = new URI(url.group(1).toLowerCase(Locale.ROOT) + url.group(3)).parseServerAuthority();
            return Optional.of(new MirrorUrl(server, url.group(4), url.group(2) != null));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Errs towards yes: a wrong yes costs a failed install, and a wrong no a secret. */
    boolean mayHoldToken() {
        return !PLAIN_PATH.matcher(rest).matches()
                || Arrays.stream(AZURE_PROJECT.matcher(rest).replaceAll("").split("/|%\\d0", -1))
                        .anyMatch(MirrorUrl::looksRandom);
    }

    private static boolean looksRandom(String part) {
        return (part.length() >= 16 && CHANGE_OF_KIND.matcher(part).results().count() >= 4)
                || LONG_RUN.matcher(part)
                        .results()
                        .anyMatch(run -> !WORDS.matcher(run.group()).matches());
    }
}
