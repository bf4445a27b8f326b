package dev.sluice.linear;

import dev.sluice.adapters.internal.Links;
import dev.sluice.adapters.internal.Servers;
import dev.sluice.port.Attachment;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.util.List;

/** The files that Linear itself keeps. They need the token, so no other address is listed or fetched. */
final class Uploads {
    private static final URI LINEAR = URI.create("https://uploads.linear.app/");

    private final LinearApi api;
    private final URI root;

    /** Another endpoint's files are under one path, so that a link can't make Sluice call the API with its token. */
    Uploads(LinearApi api, URI endpoint) {
        this.api = api;
        root = "api.linear.app".equalsIgnoreCase(endpoint.getHost()) ? LINEAR : endpoint.resolve("/uploads/");
    }

    List<Attachment> linkedFrom(String markdown) {
        return Links.attachments(markdown, this::holds);
    }

    /** The file at an address, if it is one of these. */
    List<Attachment> at(String url, String title) {
        return linkedFrom("[](<" + url + ">)").stream()
                .map(file -> title.isBlank() ? file : new Attachment(title, file.url()))
                .limit(1)
                .toList();
    }

    byte[] download(Attachment attachment, int limitBytes) {
        Attachment file = at(attachment.url(), "").stream()
                .findFirst()
                .orElseThrow(() -> api.failure(Kind.REJECTED, "keeps its files only under " + root));
        return api.download(URI.create(file.url()), limitBytes, this::holds);
    }

    private boolean holds(URI address) {
        return Servers.same(address, root) && address.getRawPath().startsWith(root.getRawPath());
    }
}
