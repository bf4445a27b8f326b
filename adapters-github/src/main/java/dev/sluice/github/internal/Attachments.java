package dev.sluice.github.internal;

import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Links;
import dev.sluice.port.Attachment;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lists and fetches attached files, for which GitHub has no API. A public repository's need no token. In a private one,
 * rendered text holds a signed address for each image, and the site redirects a classic token to one for any file. Either way
 * GitHub may serve any file that the token can see, so each must also be shown to be the repository's own.
 */
public final class Attachments {
    /** Far more than any job is given, and few enough for several cards' to be remembered. */
    private static final int MOST_LISTED = 200;

    private static final Pattern WEB_PAGE = Pattern.compile("\\s*<(!doctype html|html)", Pattern.CASE_INSENSITIVE);

    private final GitHubGraph graph;
    private final FileHosts hosts;
    private final Http anonymous;
    private final Api api;
    private final Map<String, Origin> listed = new Recent<>();

    /** Asked once for each list of files, since access changes. */
    private volatile @Nullable Reach reach;

    public Attachments(Api api, GitHubGraph graph) {
        this.api = api;
        this.graph = graph;
        hosts = new FileHosts(api.account().site(), graph::isNamed);
        anonymous = api.anonymous();
    }

    /** The text of the issue or comment with this id. */
    record Source(String id, String text, boolean byWriters) {}

    private record Origin(String id, boolean byWriters) {}

    /** Whether it matters who wrote this text. */
    boolean dependOnAuthor(String text) {
        return !graph.isPublic() && !Links.attachments(text, hosts::takesToken).isEmpty();
    }

    /** Why some of the repository's own files will be left out, if they will. */
    Optional<String> warning() {
        return graph.isPublic() || Reach.of(api, graph).confined()
                ? Optional.empty()
                : Optional.of(
                        "The GitHub token may see other private repositories, and GitHub doesn't say which one an image or a"
                                + " video belongs to, so agents won't get those on cards. Give its account or app access to this repository alone.");
    }

    /** Each file once, in order. */
    List<Attachment> in(List<Source> sources) {
        reach = null;
        Map<String, Attachment> found = new LinkedHashMap<>();
        Map<String, Origin> origins = new LinkedHashMap<>();
        for (Source source : sources) {
            for (Attachment link : Links.attachments(source.text(), hosts::isAttachment)) {
                found.putIfAbsent(link.url(), link);
                origins.merge(
                        link.url(),
                        new Origin(source.id(), source.byWriters()),
                        (first, later) -> first.byWriters() ? first : later);
            }
        }
        origins.entrySet().stream().limit(MOST_LISTED).forEach(entry -> listed.put(entry.getKey(), entry.getValue()));
        return List.copyOf(found.values());
    }

    /**
     * A link doesn't say which repository its file belongs to, and the token may see many. So it is presented only for a
     * writer's link, and never for a public repository, where an agent's work would publish the file.
     */
    public byte[] download(Attachment attachment, int limitBytes) {
        Origin origin = listed.get(attachment.url());
        if (origin == null) {
            throw anonymous.failure(Kind.REJECTED, "doesn't list this file among a card's first " + MOST_LISTED);
        }
        // The query is the author's to choose, and no file needs one.
        URI link = URI.create(attachment.url().replaceFirst("\\?.*", ""));
        if (graph.isPublic() || !hosts.takesToken(link)) {
            return fetch(anonymous, link, limitBytes);
        }
        Reach seen = reach();
        Optional<byte[]> own = seen.confined()
                ? Optional.of(fetchConfined(link, origin, limitBytes))
                : fetchIfStoredAsOurs(link, origin, limitBytes, seen.repository());
        return own.orElseGet(() -> fetchIfPublic(link, limitBytes));
    }

    private Reach reach() {
        Reach known = reach;
        if (known == null) {
            try {
                known = Reach.of(api, graph);
            } catch (ServiceException failure) {
                throw isRefusal(failure) ? ServiceException.rejected(String.valueOf(failure.getMessage())) : failure;
            }
            reach = known;
        }
        return known;
    }

    /** With a token that can get no other repository's private file. */
    private byte[] fetchConfined(URI link, Origin origin, int limitBytes) {
        try {
            Optional<URI> signed = FileHosts.assetId(link).flatMap(asset -> signed(origin.id(), asset));
            if (signed.isPresent()) {
                return anonymous.download(signed.get(), limitBytes, hosts::isStorage);
            }
        } catch (ServiceException failure) {
            if (!isRefusal(failure)) {
                throw failure;
            }
            if (!origin.byWriters()) {
                throw ServiceException.rejected(String.valueOf(failure.getMessage()));
            }
        }
        if (!origin.byWriters()) {
            throw ServiceException.rejected("only someone without write access has linked to it");
        }
        return fetch(api.withToken(), link, limitBytes);
    }

    /** The token is used only to learn where the file is stored, since that address names its repository. */
    private Optional<byte[]> fetchIfStoredAsOurs(URI link, Origin origin, int limitBytes, long repository) {
        if (!origin.byWriters() || FileHosts.assetId(link).isPresent()) {
            return Optional.empty();
        }
        List<URI> redirects = new ArrayList<>();
        try {
            api.withToken().download(link, limitBytes, noting(redirects));
        } catch (ServiceException failure) {
            if (redirects.isEmpty() && !isRefusal(failure)) {
                throw failure;
            }
        }
        return redirects.stream()
                .filter(stored -> hosts.isStorage(stored)
                        && FileHosts.repositoryOf(stored).equals(Optional.of(repository)))
                .findFirst()
                .map(stored -> anonymous.download(stored, limitBytes, hosts::isStorage));
    }

    private byte[] fetchIfPublic(URI link, int limitBytes) {
        try {
            return fetch(anonymous, link, limitBytes);
        } catch (ServiceException failure) {
            throw isRefusal(failure)
                    ? ServiceException.rejected("it can't be shown to belong to this repository, and without the token "
                            + failure.getMessage())
                    : failure;
        }
    }

    private static boolean isRefusal(ServiceException failure) {
        return failure.kind() == Kind.REJECTED || failure.kind() == Kind.UNAUTHORIZED;
    }

    /** Declines each redirect, and notes where it led. */
    private static Predicate<URI> noting(List<URI> redirects) {
        return target -> {
            redirects.add(target);
            return false;
        };
    }

    /** Such an address lasts for minutes, so it is asked for just before it is used. */
    private Optional<URI> signed(String textId, String asset) {
        String html = graph.partial("Rendered", Map.of("id", textId))
                .data()
                .at("/node/bodyHTML")
                .asText("");
        return Links.attachments(html, hosts::isStorage).stream()
                .map(link -> URI.create(link.url()))
                .filter(address -> !hosts.takesToken(address)
                        && address.getPath().toLowerCase(Locale.ROOT).contains(asset)
                        && String.valueOf(address.getRawQuery()).matches("(.*&)?(jwt|token)=.*"))
                .findFirst();
    }

    /** The first redirect is declined and then followed anew, so that the token goes along none, even on the same host. */
    private byte[] fetch(Http first, URI link, int limitBytes) {
        List<URI> redirects = new ArrayList<>();
        byte[] content;
        try {
            content = first.download(link, limitBytes, noting(redirects));
        } catch (ServiceException failure) {
            URI storage =
                    redirects.stream().filter(hosts::isStorage).findFirst().orElseThrow(() -> failure);
            return anonymous.download(storage, limitBytes, hosts::isStorage);
        }
        // Single sign-on answers with its own page, under status 200.
        String start = new String(content, 0, Math.min(content.length, 200), StandardCharsets.ISO_8859_1);
        if (WEB_PAGE.matcher(start).lookingAt()) {
            throw anonymous.failure(Kind.REJECTED, "answered with a web page instead of the file");
        }
        return content;
    }
}
