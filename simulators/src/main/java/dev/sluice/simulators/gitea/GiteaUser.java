package dev.sluice.simulators.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Someone with an account on the {@link GiteaServer}, who acts through its API. Any call that is refused throws. */
public record GiteaUser(URI endpoint, String login, String token) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static GiteaUser signIn(URI endpoint, String login, List<String> scopes) {
        String basic = Base64.getEncoder().encodeToString((login + ":" + GiteaServer.PASSWORD).getBytes(UTF_8));
        JsonNode made = send(json(
                        HttpRequest.newBuilder(URI.create(endpoint + "/api/v1/users/" + login + "/tokens")),
                        "POST",
                        Map.of("name", "test", "scopes", scopes))
                .header("Authorization", "Basic " + basic));
        return new GiteaUser(endpoint, login, made.path("sha1").asText());
    }

    static boolean isAnswering(URI endpoint) {
        try {
            return send(HttpRequest.newBuilder(URI.create(endpoint + "/api/v1/version")))
                    .has("version");
        } catch (UncheckedIOException notYet) {
            return false;
        }
    }

    public JsonNode get(String path) {
        return send(request(path));
    }

    public JsonNode post(String path, Map<String, ?> body) {
        return call("POST", path, body);
    }

    public JsonNode patch(String path, Map<String, ?> body) {
        return call("PATCH", path, body);
    }

    public JsonNode call(String method, String path, Map<String, ?> body) {
        return send(json(request(path), method, body));
    }

    /** Attaches a file to the issue or the comment at this path. */
    public JsonNode attach(String path, String name, String content) {
        String form = "--part\r\nContent-Disposition: form-data; name=\"attachment\"; filename=\"" + name + "\"\r\n\r\n"
                + content + "\r\n--part--\r\n";
        return send(request(path + "/assets")
                .header("Content-Type", "multipart/form-data; boundary=part")
                .POST(BodyPublishers.ofString(form)));
    }

    /** Signs in and submits one of the site's forms, for what the API can't do. The fields are URL-encoded. */
    public void submit(String path, String fields) throws IOException, InterruptedException {
        CookieManager cookies = new CookieManager();
        HttpClient browser = HttpClient.newBuilder().cookieHandler(cookies).build();
        browser.send(
                form("/user/login", "user_name=" + login + "&password=" + GiteaServer.PASSWORD),
                BodyHandlers.discarding());
        browser.send(HttpRequest.newBuilder(URI.create(endpoint + "/")).build(), BodyHandlers.discarding());
        String csrf = cookies.getCookieStore().getCookies().stream()
                .filter(cookie -> cookie.getName().equals("_csrf"))
                .findFirst()
                .orElseThrow()
                .getValue();
        HttpResponse<String> response = browser.send(form(path, fields + "&_csrf=" + csrf), BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IllegalStateException(path + " got " + response.statusCode() + ": " + response.body());
        }
    }

    private HttpRequest form(String path, String fields) {
        return HttpRequest.newBuilder(URI.create(endpoint + path))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(fields))
                .build();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(endpoint + "/api/v1" + path))
                .header("Authorization", "token " + token);
    }

    private static HttpRequest.Builder json(HttpRequest.Builder request, String method, Map<String, ?> body) {
        return request.header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(JSON.valueToTree(body).toString()));
    }

    private static JsonNode send(HttpRequest.Builder builder) {
        HttpRequest request = builder.timeout(Duration.ofMinutes(1)).build();
        try {
            HttpResponse<String> response = CLIENT.send(request, BodyHandlers.ofString());
            if (response.statusCode() / 100 != 2) {
                throw new IllegalStateException(request + " got " + response.statusCode() + ": " + response.body());
            }
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
