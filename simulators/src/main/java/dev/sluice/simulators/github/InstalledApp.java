package dev.sluice.simulators.github;

import static dev.sluice.simulators.github.RestApi.message;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A GitHub App on the repository. It checks JWTs, and issues tokens that last an hour on the simulator's clock. */
public final class InstalledApp {
    public static final String ID = "123";
    public static final String CLIENT_ID = "Iv23liSimulated";

    /** As REST spells it. GraphQL leaves the suffix out. */
    public static final String LOGIN = "sluice-app[bot]";

    private static final Pattern AS_ITSELF =
            Pattern.compile("/app/.*|/repos/[^/]+/[^/]+/installation|/repositories/1/installation");
    private static final long LONGEST_JWT_SECONDS = 600;

    /** In a key of 2,048 bits, this much of PKCS#8 comes before the PKCS#1 within it. */
    private static final int PKCS8_HEADER = 26;

    private record Token(Instant known, Instant expires) {}

    private final Hub hub;
    private final Clock clock;
    private final Map<String, Token> tokens = new LinkedHashMap<>();
    private final Map<String, String> permissions = new HashMap<>(Map.of(
            "actions", "write",
            "checks", "read",
            "contents", "write",
            "issues", "write",
            "metadata", "read",
            "organization_projects", "write",
            "pull_requests", "write",
            "statuses", "read"));
    private int installation = 1;
    private boolean installed = true;
    private boolean suspended;
    private boolean keyDeleted;
    private String accountType = "Organization";
    private Duration spreading = Duration.ZERO;

    InstalledApp(Hub hub, Clock clock) {
        this.hub = hub;
        this.clock = clock;
    }

    /** The key as GitHub issues it, in PKCS#1. */
    public static String privateKey() {
        byte[] pkcs8 = Key.PAIR.getPrivate().getEncoded();
        return pem("RSA PRIVATE KEY", Arrays.copyOfRange(pkcs8, PKCS8_HEADER, pkcs8.length));
    }

    public static String privateKeyInPkcs8() {
        return pem("PRIVATE KEY", Key.PAIR.getPrivate().getEncoded());
    }

    /** Every token that was issued, oldest first. */
    public List<String> tokens() {
        synchronized (hub.lock) {
            return List.copyOf(tokens.keySet());
        }
    }

    /** Whether the token works now. A git server can ask this too. */
    public boolean accepts(String value) {
        synchronized (hub.lock) {
            Token token = tokens.get(value);
            Instant now = clock.instant();
            return token != null && !now.isBefore(token.known()) && now.isBefore(token.expires());
        }
    }

    public void revokeTokens() {
        change(() -> tokens.replaceAll((value, token) -> new Token(token.known(), Instant.MIN)));
    }

    /** Has each later token refused for a while, as it is until it has reached all of GitHub's servers. */
    public void delayNewTokens(Duration delay) {
        change(() -> spreading = delay);
    }

    /** Sets a permission to read or write. Permissions are listed, but no call is refused for them. */
    public void grant(String permission, String level) {
        change(() -> permissions.put(permission, level));
    }

    public void withdraw(String permission) {
        change(() -> permissions.remove(permission));
    }

    /** Tokens that were issued go on working. */
    public void keyDeleted(boolean deleted) {
        change(() -> keyDeleted = deleted);
    }

    public void suspended(boolean isSuspended) {
        change(() -> suspended = isSuspended);
        revokeTokens();
    }

    /** Each installation has an id of its own. */
    public void installed(boolean isInstalled) {
        change(() -> {
            installed = isInstalled;
            installation++;
        });
        revokeTokens();
    }

    /** Makes the repository's owner a user. */
    public void installOnUser() {
        change(() -> accountType = "User");
    }

    /** Whether the path takes a JWT, and no token. */
    static boolean serves(String path) {
        return AS_ITSELF.matcher(path).matches();
    }

    Response handle(Request request, String path) {
        Optional<String> fault = faultIn(request.header("Authorization").orElse(""));
        if (fault.isPresent()) {
            return message(401, fault.get());
        }
        String call = request.method() + " " + path;
        if (installed && call.equals("POST /app/installations/" + installation + "/access_tokens")) {
            return suspended ? message(403, "This installation has been suspended") : issueToken();
        }
        String name = hub.settings.name;
        if (installed
                && (call.equalsIgnoreCase("GET /repos/" + name + "/installation")
                        || path.startsWith("/repositories/"))) {
            Map<String, String> account = Map.of("login", name.substring(0, name.indexOf('/')), "type", accountType);
            return Response.json(200, Map.of("id", installation, "account", account, "permissions", permissions));
        }
        return installed && call.equalsIgnoreCase("GET /repos/" + GitHubSimulator.REPOSITORY + "/installation")
                ? message(301, "Moved Permanently")
                        .header("Location", request.path().replaceFirst("/repos/[^/]+/[^/]+", "/repositories/1"))
                : message(404, "Not Found");
    }

    /** The installation's repositories. */
    Response repositories() {
        List<Map<String, Object>> all = new ArrayList<>();
        all.add(Map.of("id", Uploads.OWN_REPOSITORY, "private", !hub.settings.isPublic));
        hub.settings.otherPrivate.forEach(name -> all.add(Map.of("id", Uploads.PRIVATE_REPOSITORY, "private", true)));
        return Response.json(200, Map.of("total_count", all.size(), "repositories", all));
    }

    private Response issueToken() {
        String value = "ghs_" + ID + "_eyJhbGciOiJFUzI1NiJ9." + UUID.randomUUID() + "." + UUID.randomUUID();
        Instant now = clock.instant();
        Instant expires = now.plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
        tokens.put(value, new Token(now.plus(spreading), expires));
        return Response.json(201, Map.of("token", value, "expires_at", expires.toString(), "permissions", permissions));
    }

    private Optional<String> faultIn(String authorization) {
        Optional<JsonNode> verified = claims(authorization)
                .filter(found -> !keyDeleted
                        && List.of(ID, CLIENT_ID).contains(found.path("iss").asText()));
        if (verified.isEmpty()) {
            return Optional.of("A JSON web token could not be decoded");
        }
        JsonNode claims = verified.get();
        long now = clock.instant().getEpochSecond();
        if (!claims.path("iat").isIntegralNumber() || claims.path("iat").asLong() > now) {
            return Optional.of(
                    "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued");
        }
        if (claims.path("exp").asLong() <= now) {
            return Optional.of("'Expiration time' claim ('exp') must be a numeric value representing the future time at"
                    + " which the assertion expires");
        }
        return claims.path("exp").asLong() > now + LONGEST_JWT_SECONDS
                ? Optional.of("'Expiration time' claim ('exp') is too far in the future")
                : Optional.empty();
    }

    /** The claims of a JWT that the app's key signed. */
    private static Optional<JsonNode> claims(String authorization) {
        if (!authorization.matches("Bearer [\\w-]+\\.[\\w-]+\\.[\\w-]+")) {
            return Optional.empty();
        }
        String[] parts = authorization.substring("Bearer ".length()).split("\\.", -1);
        Base64.Decoder decoder = Base64.getUrlDecoder();
        ObjectMapper json = new ObjectMapper();
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(Key.PAIR.getPublic());
            signature.update((parts[0] + "." + parts[1]).getBytes(US_ASCII));
            boolean valid = signature.verify(decoder.decode(parts[2]))
                    && json.readTree(decoder.decode(parts[0]))
                            .path("alg")
                            .asText()
                            .equals("RS256");
            return valid ? Optional.of(json.readTree(decoder.decode(parts[1]))) : Optional.empty();
        } catch (GeneralSecurityException | IOException | IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    private void change(Runnable change) {
        synchronized (hub.lock) {
            change.run();
        }
    }

    private static String pem(String kind, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + kind + "-----\n" + lines + "\n-----END " + kind + "-----\n";
    }

    /** Made at the first use, which takes a moment, and shared by all simulators. */
    private static final class Key {
        static final KeyPair PAIR = generate();

        private static KeyPair generate() {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
                generator.initialize(2048);
                return generator.generateKeyPair();
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("every Java platform has RSA", e);
            }
        }
    }
}
