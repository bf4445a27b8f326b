package dev.sluice.runner.internal.git;

import dev.sluice.port.GitCredentials;
import dev.sluice.runner.internal.disk.Disk;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the project's repository is, and the login for it. A login inside the URL is taken out of it. */
final class RemoteUrl {
    private static final Pattern HTTP = Pattern.compile("(?i)(https?://)(?:([^/]*)@)?([^/]*)(.*)");
    private static final Pattern ELSEWHERE = Pattern.compile("[^/]*:.*");

    /** A name this long with no password is a token. */
    private static final int SHORTEST_TOKEN = 20;

    private static final String HELPER = "!f() { test \"$1\" != get || printf 'username=%s\\npassword=%s\\n'"
            + " \"$SLUICE_GIT_USER\" \"$SLUICE_GIT_PASSWORD\"; }; f";

    private final String url;
    private final String site;
    private final Optional<GitCredentials> login;

    /** The forge's login, which may be for another host than this one. */
    private final Optional<GitCredentials> offered;

    /** Whether the address comes from a repository elsewhere, and so mustn't reach this machine's files. */
    private final boolean foreign;

    private RemoteUrl(String repo, Optional<GitCredentials> offered, boolean foreign) {
        this.offered = offered;
        this.foreign = foreign;
        Matcher http = HTTP.matcher(repo);
        if (http.matches()) {
            String host = http.group(3);
            site = http.group(1).toLowerCase(Locale.ROOT) + host;
            login = loginIn(Objects.requireNonNullElse(http.group(2), ""), host)
                    .or(() -> offered.filter(known -> known.host().equalsIgnoreCase(host)
                            || known.host().equalsIgnoreCase(host.replaceFirst(":\\d+$", ""))));
            url = login.isPresent() ? site + http.group(4) : repo;
        } else {
            site = "";
            login = Optional.empty();
            url = ELSEWHERE.matcher(repo).matches()
                    ? repo
                    : Path.of(repo).toAbsolutePath().normalize().toString();
        }
    }

    static RemoteUrl of(String repo, Optional<GitCredentials> credentials) {
        return new RemoteUrl(repo, credentials, false);
    }

    /** A submodule's address. A relative one starts from the origin, if this repository has one, and else from here. */
    RemoteUrl ofSubmodule(String declared, Optional<String> origin) {
        String start = origin.orElse(url).replaceFirst("/+$", "") + "/";
        String rest = declared;
        for (; rest.matches("\\.\\.?/.*"); rest = rest.substring(rest.indexOf('/') + 1)) {
            start = rest.startsWith("..") ? start.replaceFirst("(?<=[/:])[^/:]+/$", "") : start;
        }
        return new RemoteUrl(
                rest.equals(declared) ? declared : start + rest, login.or(() -> offered), folder().isEmpty());
    }

    private static Optional<GitCredentials> loginIn(String userInfo, String host) {
        String[] parts = userInfo.split(":", 2);
        return parts.length == 2 || userInfo.length() >= SHORTEST_TOKEN
                ? Optional.of(new GitCredentials(host, decode(parts[0]), parts.length == 2 ? decode(parts[1]) : ""))
                : Optional.empty();
    }

    private static String decode(String text) {
        return URLDecoder.decode(
                text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
    }

    /** Git that knows this repository as {@code origin}. */
    Git reach(Git git) {
        Git connected = git.setting("remote.origin.url", url).variable("GIT_PROTOCOL_FROM_USER", foreign ? "0" : "1");
        // The empty helper drops the operator's own, which would save the login to disk.
        return login.map(known -> connected
                        .setting("credential." + site + ".helper", "")
                        .setting("credential." + site + ".helper", HELPER)
                        .variable("SLUICE_GIT_USER", known.user())
                        .variable("SLUICE_GIT_PASSWORD", known.password()))
                .orElse(connected);
    }

    /** The repository's folder, if it is on this machine. */
    Optional<Path> folder() {
        String path = url.startsWith("file://") ? decode(url.substring("file://".length())) : url;
        return path.startsWith("/") ? Optional.of(Path.of(path)).filter(Files::isDirectory) : Optional.empty();
    }

    String identity() {
        return folder().map(folder -> Disk.io(folder::toRealPath).toString())
                .orElse(toString().replaceFirst("^(\\w+://)?([^/]*@)?", "").replace(':', '/'))
                .replaceFirst("/?(\\.git)?/*$", "")
                .toLowerCase(Locale.ROOT);
    }

    /** A server may quote the login in its refusal. */
    String redact(String text) {
        return login.map(known -> known.password().length() < known.user().length()
                                && known.user().length() >= SHORTEST_TOKEN
                        ? known.user()
                        : known.password())
                .filter(secret -> !secret.isEmpty())
                .map(secret -> text.replace(secret, "***"))
                .orElse(text);
    }

    @Override
    public String toString() {
        return url.replaceFirst("(://[^/:@]*):[^/]*@", "$1@");
    }
}
