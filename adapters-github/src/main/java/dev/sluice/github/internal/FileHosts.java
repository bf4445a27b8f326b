package dev.sluice.github.internal;

import dev.sluice.adapters.internal.Servers;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where GitHub keeps attached files. Its site serves much else to a token, so only the exact shapes of their addresses count.
 *
 * @param site such as {@code https://github.com}
 * @param isOurs whether an {@code owner/name} is the repository's
 */
record FileHosts(URI site, Predicate<String> isOurs) {
    private static final String UUID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final String FILE = "files/\\d+/[^/\\\\]+";
    private static final Pattern ASSET_ID = Pattern.compile("/(" + UUID + ")$");
    private static final Pattern ON_SITE =
            Pattern.compile("/user-attachments/(?:assets/" + UUID + "|" + FILE + ")|/storage/user/\\d+/files/" + UUID);
    private static final Pattern IN_REPOSITORY =
            Pattern.compile("/([\\w.-]+/[\\w.-]+)/(?:assets/\\d+/" + UUID + "|" + FILE + ")");
    private static final Pattern ON_MEDIA_HOST = Pattern.compile("/user/\\d+/files/" + UUID);
    private static final Pattern STORED_BY_REPOSITORY =
            Pattern.compile("(?:objects\\.githubusercontent\\.com/github-production-repository-file-5c1aeb"
                    + "|github-production-repository-file-5c1aeb\\.s3\\.amazonaws\\.com)/(\\d{1,18})/\\d+"
                    + "|[^/]+(?:/storage)?/repositories/(\\d{1,18})/files/\\d+");
    private static final Pattern CLOUD_STORAGE = Pattern.compile("[a-z0-9-]+\\.githubusercontent\\.com"
            + "|github-production-(?:user-asset-6210df|repository-file-5c1aeb)\\.s3\\.amazonaws\\.com");

    /** Whether a link in a ticket's text is to an attached file. */
    boolean isAttachment(URI link) {
        return takesToken(link)
                || (isAt(link, site.getHost())
                        && IN_REPOSITORY.matcher(link.getPath()).matches())
                || (isGitHubCom() && isAt(link, "user-images.githubusercontent.com"))
                || (isAt(link, "media." + site.getHost())
                        && ON_MEDIA_HOST.matcher(link.getPath()).matches());
    }

    /** Whether it is an attached file's address on the site itself. The path is matched decoded, as the server reads it. */
    boolean takesToken(URI link) {
        if (!isAt(link, site.getHost())) {
            return false;
        }
        Matcher older = IN_REPOSITORY.matcher(link.getPath());
        return ON_SITE.matcher(link.getPath()).matches() || (older.matches() && isOurs.test(older.group(1)));
    }

    /** Whether GitHub may send a download there. Of the site's other pages, the likeliest is the one for signing in. */
    boolean isStorage(URI address) {
        String host = String.valueOf(address.getHost()).toLowerCase(Locale.ROOT);
        if (!isAt(address, host)) {
            return false;
        }
        if (host.equals(site.getHost())) {
            return takesToken(address) || (!isGitHubCom() && address.getPath().startsWith("/storage/"));
        }
        return isGitHubCom() ? CLOUD_STORAGE.matcher(host).matches() : host.endsWith("." + site.getHost());
    }

    /** The number of the repository that a stored file belongs to. An image's or a video's address doesn't tell. */
    static Optional<Long> repositoryOf(URI stored) {
        Matcher place = STORED_BY_REPOSITORY.matcher(stored.getHost() + stored.getRawPath());
        return place.matches()
                ? Optional.of(Long.parseLong(Objects.requireNonNullElse(place.group(1), place.group(2))))
                : Optional.empty();
    }

    /** An image's or a video's id, which its signed address holds too. */
    static Optional<String> assetId(URI link) {
        Matcher id = ASSET_ID.matcher(link.getPath());
        return id.find() ? Optional.of(id.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    private boolean isGitHubCom() {
        return site.getHost().equals("github.com");
    }

    private boolean isAt(URI address, String host) {
        return Servers.isAt(address, site, host);
    }
}
