package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Http;
import dev.sluice.github.internal.Installation.Token;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A GitHub App's tokens, which last an hour. It gets one when one is needed, and keeps it in memory alone. */
final class AppLogin implements Login {
    private static final Duration LEFT_FOR_A_REQUEST = Duration.ofMinutes(5);

    /** Sluice gives a run of git 30 minutes, and git can't change its login midway. */
    private static final Duration LEFT_FOR_GIT = Duration.ofMinutes(35);

    /** A new token takes some seconds to reach all of GitHub's servers. */
    private static final Duration SPREADING = Duration.ofMinutes(1);

    /** Every text is searched for each secret, so tokens that are long dead are let go. */
    private static final int MOST_LISTED = 24;

    private final Account account;
    private final Http http;
    private final AppKey key;
    private final AppNeeds needs;
    private final Clock clock;
    private final Installation installation;
    private @Nullable Token current;
    private List<String> newestFirst = List.of();
    private volatile Set<String> secrets;

    AppLogin(Account account, Http http, AppKey key, AppNeeds needs, Clock clock) {
        this.account = account;
        this.http = http;
        this.key = key;
        this.needs = needs;
        this.clock = clock;
        installation = new Installation(account, http, key, clock);
        secrets = key.secrets();
    }

    @Override
    public synchronized String token() {
        return lasting(LEFT_FOR_A_REQUEST);
    }

    /** Git can't report a revoked token, so it is tried first. */
    @Override
    public synchronized String tokenForGit() {
        String token = lasting(LEFT_FOR_GIT);
        return isRefused(token) && replaces(token) ? lasting(LEFT_FOR_GIT) : token;
    }

    /** The call draws on no quota. Git may be up while the API is down, so only a clear refusal counts. */
    private boolean isRefused(String token) {
        try {
            Call trial = new Call("GET", URI.create(account.endpoint() + "/rate_limit"), false, null, Api.REST_HEADERS);
            return Api.presenting(http, token).send(trial).status() == 401;
        } catch (ServiceException unanswered) {
            return false;
        }
    }

    @Override
    public synchronized boolean replaces(String refused) {
        if (current != null && current.value().equals(refused)) {
            if (Duration.between(current.issued(), clock.instant()).abs().compareTo(SPREADING) < 0) {
                throw http.failure(Kind.UNAVAILABLE, "doesn't know the app's new token yet");
            }
            current = null;
        }
        return true;
    }

    /** An installation has one rate limit for all its tokens, and an app has one installation for each owner. */
    @Override
    public String quota() {
        return "app-" + key.id() + ":" + account.owner().toLowerCase(Locale.ROOT);
    }

    @Override
    public Set<String> secrets() {
        return secrets;
    }

    @Override
    public boolean isApp() {
        return true;
    }

    /** A token keeps the permissions that it was issued with, so one that predates a change is dropped. */
    @Override
    public synchronized List<String> warnings() {
        JsonNode found = installation.find();
        if (current != null && !current.permissions().equals(found.path("permissions"))) {
            current = null;
        }
        needs.require(found);
        return needs.warnings(found);
    }

    private String lasting(Duration time) {
        Token known = current;
        if (known != null && lasts(known, time)) {
            return known.value();
        }
        try {
            return renew().value();
        } catch (ServiceException failure) {
            if (failure.kind() == Kind.UNAUTHORIZED || known == null || !lasts(known, SPREADING)) {
                throw failure;
            }
            return known.value();
        }
    }

    private boolean lasts(Token token, Duration time) {
        return clock.instant().plus(time).isBefore(token.expires());
    }

    private Token renew() {
        JsonNode found = installation.find();
        needs.require(found);
        Token token = installation.issueToken(found);
        newestFirst = Stream.concat(Stream.of(token.value()), newestFirst.stream())
                .limit(MOST_LISTED)
                .toList();
        secrets = Stream.concat(key.secrets().stream(), newestFirst.stream()).collect(Collectors.toUnmodifiableSet());
        current = token;
        return token;
    }
}
