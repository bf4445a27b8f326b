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
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the project's repository is, and the login for it. A login inside the URL is taken out of it. */
final class RemoteUrl {
    private static final Pattern HTTP = Pattern.compile("(?i)(https?://)(?:([^/]*)@)?([^/]*)(.*)");
    private static final Pattern ELSEWHERE = Pattern.compile("[^/]*:.*");

    /** Git-lfs would try a refused login again without end, so the helper marks the refusal and then gives none. */
    private static final String HELPER = "!f() { case $1 in erase) mkdir -p \"$SLUICE_GIT_REFUSED\";;"
            + " get) if test -e \"$SLUICE_GIT_REFUSED\"; then echo quit=1; else"
            + " printf 'username=%s\\npassword=%s\\n' \"$SLUICE_GIT_USER\" \"$SLUICE_GIT_PASSWORD\"; fi;; esac; }; f";

    private final String url;
    private final String site;

    /** The address without any name in it, which would outrank the login's. */
    private final String nameless;

    /** The login that submodules are offered, which may be for another host than this one. */
    private final Supplier<Optional<GitCredentials>> offered;

    private final Login login;

    /** Whether the address comes from a repository elsewhere, and so mustn't reach this machine's files. */
    private final boolean foreign;

    private RemoteUrl(String repo, Supplier<Optional<GitCredentials>> forge, boolean foreign) {
        this.foreign = foreign;
        Matcher http = HTTP.matcher(repo);
        if (http.matches()) {
            String host = http.group(3);
            site = http.group(1).toLowerCase(Locale.ROOT) + host;
            nameless = site + http.group(4);
            Optional<GitCredentials> own = loginIn(Objects.requireNonNullElse(http.group(2), ""), host);
            offered = () -> own.or(forge);
            login = new Login(() -> offered.get()
                    .filter(known -> known.host().equalsIgnoreCase(host)
                            || known.host().equalsIgnoreCase(host.replaceFirst(":\\d+$", ""))));
            url = own.isPresent() ? nameless : repo;
        } else {
            site = "";
            offered = forge;
            login = new Login(Optional::empty);
            url = ELSEWHERE.matcher(repo).matches()
                    ? repo
                    : Path.of(repo).toAbsolutePath().normalize().toString();
            nameless = url;
        }
    }

    static RemoteUrl of(String repo, Supplier<Optional<GitCredentials>> forge) {
        return new RemoteUrl(repo, forge, false);
    }

    /** A submodule's address. A relative one starts from the origin, if this repository has one, and else from here. */
    RemoteUrl ofSubmodule(String declared, Optional<String> origin) {
        String start = origin.orElse(url).replaceFirst("/+$", "") + "/";
        String rest = declared;
        for (; rest.matches("\\.\\.?/.*"); rest = rest.substring(rest.indexOf('/') + 1)) {
            start = rest.startsWith("..") ? start.replaceFirst("(?<=[/:])[^/:]+/$", "") : start;
        }
        return new RemoteUrl(rest.equals(declared) ? declared : start + rest, offered, folder().isEmpty());
    }

    private static Optional<GitCredentials> loginIn(String userInfo, String host) {
        String[] parts = userInfo.split(":", 2);
        return parts.length == 2 || userInfo.length() >= Login.SHORTEST_TOKEN
                ? Optional.of(new GitCredentials(host, decode(parts[0]), parts.length == 2 ? decode(parts[1]) : ""))
                : Optional.empty();
    }

    private static String decode(String text) {
        return URLDecoder.decode(
                text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
    }

    /** Git that knows this repository as {@code origin}, but not its login. */
    Git asOrigin(Git git) {
        return asOrigin(git, url);
    }

    private Git asOrigin(Git git, String address) {
        return git.setting("remote.origin.url", address).variable("GIT_PROTOCOL_FROM_USER", foreign ? "0" : "1");
    }

    /** The same with the login as it is now, for use at once. A refusal leaves an empty folder at the mark. */
    Git reach(Git git, Path mark) {
        // The empty helper drops the operator's own, which would save the login to disk.
        return login.ask()
                .map(known -> asOrigin(git, nameless)
                        .setting("credential." + site + ".helper", "")
                        .setting("credential." + site + ".helper", HELPER)
                        .variable("SLUICE_GIT_REFUSED", mark)
                        .variable("SLUICE_GIT_USER", known.user())
                        .variable("SLUICE_GIT_PASSWORD", known.password()))
                .orElseGet(() -> asOrigin(git));
    }

    Login login() {
        return login;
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

    @Override
    public String toString() {
        return url.replaceFirst("(://[^/:@]*):[^/]*@", "$1@");
    }
}
