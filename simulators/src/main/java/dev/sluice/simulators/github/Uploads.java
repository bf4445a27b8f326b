package dev.sluice.simulators.github;

import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Attached files. Their addresses redirect to signed storage, which refuses a request that has a token. */
final class Uploads {
    private static final String LINKS = "/user-attachments/";
    private static final String STORAGE = "/storage/signed";
    private static final String SIGNATURE = "simulated-signature";

    private final Hub hub;
    private final Supplier<URI> address;
    private final Map<String, byte[]> files = new HashMap<>();

    Uploads(Hub hub, Supplier<URI> address) {
        this.hub = hub;
        this.address = address;
    }

    /** An image or a video goes by a UUID, and any other file by a number and its name. */
    String add(String name, byte[] content) {
        String path = name.matches("(?i).*\\.(png|jpe?g|gif|svg|webp|mp4|mov)")
                ? LINKS + "assets/" + UUID.randomUUID()
                : LINKS + "files/" + hub.nextId() + "/"
                        + URLEncoder.encode(name.replace(' ', '.').replace('/', '.'), StandardCharsets.UTF_8);
        files.put(path, content.clone());
        return address.get() + path;
    }

    /** Of rendered text, only the images are simulated. GitHub signs their addresses, and no other file's. */
    String html(String markdown) {
        return files.keySet().stream()
                .filter(path -> path.startsWith(LINKS + "assets/") && markdown.contains(path))
                .map(path -> "<img src=\"" + signed(path).replace("&", "&amp;") + "\">")
                .collect(Collectors.joining("", "<p>", "</p>"));
    }

    static boolean serves(Request request) {
        return request.path().startsWith(LINKS) || request.path().startsWith(STORAGE);
    }

    Response handle(Request request, boolean validToken) {
        String path = request.uri().getRawPath();
        if (path.startsWith(STORAGE)) {
            byte[] content = files.get(path.substring(STORAGE.length()));
            if (request.header("Authorization").isPresent()) {
                return Response.text(400, "<Error>Only one auth mechanism allowed</Error>");
            }
            return content != null && request.parameter("jwt").equals(Optional.of(SIGNATURE))
                    ? Response.bytes(200, content)
                    : Response.text(403, "<Error/>");
        }
        boolean allowed = hub.settings.isPublic || (validToken && !hub.settings.checkRunsHidden);
        return allowed && files.containsKey(path)
                ? Response.empty(302).header("Location", signed(path))
                : Response.text(404, "Not Found");
    }

    private String signed(String path) {
        return address.get() + STORAGE + path + "?v=1&jwt=" + SIGNATURE;
    }
}
