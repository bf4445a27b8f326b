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
import java.util.regex.Pattern;

/**
 * Lists and fetches attached files, for which GitHub has no API. A public repository's need no token. In a private one,
 * rendered text holds a signed address for each image, and the site redirects a classic token to one for any file.
 */
public final class Attachments {
    /** Far more than any job is given, and few enough for several cards' to be remembered. */
    private static final int MOST_LISTED = 200;

    private static final Pattern WEB_PAGE = Pattern.compile("\\s*<(!doctype html|html)", Pattern.CASE_INSENSITIVE);

    private final GitHubGraph graph;
    private final FileHosts hosts;
    private final Http anonymous;
    private final Http withToken;
    private final Map<String, Origin> listed = new Recent<>();

    public Attachments(Account account, Http http, GitHubGraph graph) {
        this.graph = graph;
        hosts = new FileHosts(account.site(), graph::isNamed);
        anonymous = http;
        withToken = http.header("Authorization", "Bearer " + account.token());
    }

    /** The text of the issue or comment with this id. */
    record Source(String id, String text, boolean byWriters) {}

    private record Origin(String id, boolean byWriters) {}

    /** Whether it matters who wrote this text. */
    boolean dependOnAuthor(String text) {
        return !graph.isPublic() && !Links.attachments(text, hosts::takesToken).isEmpty();
    }

    /** Each file once, in order. */
    List<Attachment> in(List<Source> sources) {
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
        try {
            Optional<URI> signed = FileHosts.assetId(link).flatMap(asset -> signed(origin.id(), asset));
            if (signed.isPresent()) {
                return anonymous.download(signed.get(), limitBytes, hosts::isStorage);
            }
        } catch (ServiceException failure) {
            if (failure.kind() != Kind.REJECTED && failure.kind() != Kind.UNAUTHORIZED) {
                throw failure;
            }
            if (!origin.byWriters()) {
                throw ServiceException.rejected(String.valueOf(failure.getMessage()));
            }
        }
        if (!origin.byWriters()) {
            throw ServiceException.rejected("only someone without write access has linked to it");
        }
        return fetch(withToken, link, limitBytes);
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
            content = first.download(link, limitBytes, target -> {
                redirects.add(target);
                return false;
            });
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
