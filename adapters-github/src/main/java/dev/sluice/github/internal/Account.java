package dev.sluice.github.internal;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where GitHub is, and which repository is meant. */
public record Account(URI endpoint, String owner, String name) {
    public static final URI GITHUB_COM = URI.create("https://api.github.com");

    private static final Pattern REPOSITORY = Pattern.compile("([\\w.-]+)/([\\w.-]+?)(?:\\.git)?");

    /**
     * Checks the settings as a person typed them. The endpoint may name either API.
     *
     * @throws IllegalArgumentException naming the setting that is wrong
     */
    public static Account of(URI endpoint, String repository) {
        Matcher parts = REPOSITORY.matcher(repository.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "the GitHub repository must be written as owner/name, such as acme/shop");
        }
        if (!String.valueOf(endpoint.getScheme()).matches("(?i)https?")
                || endpoint.getHost() == null
                || endpoint.getUserInfo() != null) {
            throw new IllegalArgumentException(
                    "the GitHub endpoint must be an http or https address without a login, such as https://HOST/api/v3");
        }
        String rest = endpoint.toString()
                .replaceFirst("/+$", "")
                .replaceFirst("/api/graphql$", "/api/v3")
                .replaceFirst("/graphql$", "");
        return new Account(URI.create(rest), parts.group(1), parts.group(2));
    }

    public String repository() {
        return owner + "/" + name;
    }

    public URI graphQl() {
        return URI.create(endpoint.toString().replaceFirst("/api/v3$", "/api") + "/graphql");
    }

    /** Enterprise Server has git and the API on one host. Elsewhere, the API's host has a prefix. */
    public String gitHost() {
        String host = endpoint.getHost().toLowerCase(Locale.ROOT);
        return endpoint.getPath().isEmpty() ? host.replaceFirst("^api\\.", "") : host;
    }

    /** Where people browse, and attached files have their addresses. */
    URI site() {
        return URI.create(
                endpoint.getScheme() + "://" + gitHost() + (endpoint.getPort() < 0 ? "" : ":" + endpoint.getPort()));
    }

    @Override
    public String toString() {
        return repository() + " at " + endpoint;
    }
}
