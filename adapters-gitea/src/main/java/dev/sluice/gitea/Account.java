package dev.sluice.gitea;

import dev.sluice.adapters.internal.Settings;
import dev.sluice.adapters.internal.Signatures;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where Gitea is, which repository is meant, and the secrets for it.
 *
 * @param site the address of Gitea's front page, with no slash at the end
 */
record Account(URI site, String owner, String name, String token, Optional<String> webhookSecret) {
    private static final Pattern REPOSITORY = Pattern.compile("(\\w[\\w.-]*)/(?!\\.\\.?$)([\\w.-]+?)(?:\\.git)?");

    /**
     * Checks the settings as a person typed them. The endpoint may name the site or its API.
     *
     * @throws IllegalArgumentException naming the setting that is wrong
     */
    static Account of(@Nullable URI endpoint, String repository, String token, @Nullable String webhookSecret) {
        if (endpoint == null) {
            throw new IllegalArgumentException("the Gitea endpoint is missing");
        }
        Settings.webAddress("the Gitea endpoint", endpoint);
        if (endpoint.getRawUserInfo() != null || endpoint.getRawQuery() != null || endpoint.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    "the Gitea endpoint must be an address with no login or query, such as https://git.example.com");
        }
        Matcher parts = REPOSITORY.matcher(repository.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("the Gitea repository must be written as owner/name, such as acme/shop");
        }
        return new Account(
                URI.create(endpoint.toString().replaceFirst("(/api/v1)?/*$", "")),
                parts.group(1),
                parts.group(2),
                Settings.token("the Gitea token", token),
                Optional.ofNullable(webhookSecret)
                        .map(secret -> Settings.required("the Gitea webhook secret", secret)));
    }

    String repository() {
        return owner + "/" + name;
    }

    Set<String> secrets() {
        return Stream.concat(Stream.of(token), webhookSecret.stream()).collect(Collectors.toUnmodifiableSet());
    }

    /** The host, with its port unless that is the usual one. */
    String host() {
        int usual = site.getScheme().equalsIgnoreCase("https") ? 443 : 80;
        String port = site.getPort() < 0 || site.getPort() == usual ? "" : ":" + site.getPort();
        return site.getHost().toLowerCase(Locale.ROOT) + port;
    }

    String quota() {
        return "gitea:" + host() + ":" + Signatures.fingerprint(token);
    }

    @Override
    public String toString() {
        return repository() + " at " + host() + site.getPath();
    }
}
