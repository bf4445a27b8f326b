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
    static final int OWN_REPOSITORY = 101;
    static final int PRIVATE_REPOSITORY = 102;
    static final int PUBLIC_REPOSITORY = 103;

    private static final String LINKS = "/user-attachments/";
    private static final String STORAGE = "/storage/";
    private static final String SIGNATURE = "simulated-signature";

    private final Hub hub;
    private final Supplier<URI> address;
    private final Map<String, Stored> byLink = new HashMap<>();
    private final Map<String, byte[]> byPlace = new HashMap<>();

    private record Stored(String place, int repository) {}

    Uploads(Hub hub, Supplier<URI> address) {
        this.hub = hub;
        this.address = address;
    }

    /** An image or a video goes by a UUID. Any other file goes by a number and its name, and is stored under its repository's number. */
    String add(String name, byte[] content, int repository) {
        boolean image = name.matches("(?i).*\\.(png|jpe?g|gif|svg|webp|mp4|mov)");
        String id = image ? UUID.randomUUID().toString() : String.valueOf(hub.nextId());
        String path = image
                ? LINKS + "assets/" + id
                : LINKS + "files/" + id + "/"
                        + URLEncoder.encode(name.replace(' ', '.').replace('/', '.'), StandardCharsets.UTF_8);
        String place = STORAGE + (image ? "signed/" : "repositories/" + repository + "/files/") + id;
        byLink.put(path, new Stored(place, repository));
        byPlace.put(place, content.clone());
        return address.get() + path;
    }

    /** Of rendered text, only the images are simulated. GitHub signs their addresses, and no other file's. */
    String html(String markdown) {
        return byLink.entrySet().stream()
                .filter(file -> file.getKey().startsWith(LINKS + "assets/") && markdown.contains(file.getKey()))
                .map(file -> "<img src=\"" + signed(file.getValue()).replace("&", "&amp;") + "\">")
                .collect(Collectors.joining("", "<p>", "</p>"));
    }

    static boolean serves(Request request) {
        return request.path().startsWith(LINKS) || request.path().startsWith(STORAGE);
    }

    Response handle(Request request, boolean validToken) {
        String path = request.uri().getRawPath();
        if (path.startsWith(STORAGE)) {
            byte[] content = byPlace.get(path);
            if (request.header("Authorization").isPresent()) {
                return Response.text(400, "<Error>Only one auth mechanism allowed</Error>");
            }
            return content != null && request.parameter("jwt").equals(Optional.of(SIGNATURE))
                    ? Response.bytes(200, content)
                    : Response.text(403, "<Error/>");
        }
        Stored file = byLink.get(path);
        return file != null && (isPublic(file) || (validToken && !hub.settings.checkRunsHidden))
                ? Response.empty(302).header("Location", signed(file))
                : Response.text(404, "Not Found");
    }

    private boolean isPublic(Stored file) {
        return file.repository() == OWN_REPOSITORY ? hub.settings.isPublic : file.repository() == PUBLIC_REPOSITORY;
    }

    private String signed(Stored file) {
        return address.get() + file.place() + "?v=1&jwt=" + SIGNATURE;
    }
}
