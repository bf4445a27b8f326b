package dev.sluice.github.internal;

import dev.sluice.adapters.internal.Settings;
import dev.sluice.adapters.internal.Signatures;
import java.util.List;
import java.util.Set;

/** An account's token, as the operator gave it. */
final class TokenLogin implements Login {
    private final String token;

    TokenLogin(String token) {
        this.token = Settings.token("the GitHub token", token);
    }

    @Override
    public String token() {
        return token;
    }

    @Override
    public String tokenForGit() {
        return token;
    }

    @Override
    public boolean replaces(String refused) {
        return false;
    }

    @Override
    public String quota() {
        return Signatures.fingerprint(token);
    }

    @Override
    public Set<String> secrets() {
        return Set.of(token);
    }

    @Override
    public boolean isApp() {
        return false;
    }

    /** GitHub doesn't list a fine-grained token's permissions, so the diagnoses try them. */
    @Override
    public List<String> warnings() {
        return List.of();
    }
}
