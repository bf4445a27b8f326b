package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Knows the token's own account, and finds who else has write access. */
final class People {
    private final GiteaApi api;
    private @Nullable JsonNode self;

    People(GiteaApi api) {
        this.api = api;
    }

    /** Access is looked up afresh for each of these, when it is first needed. */
    Writers writers() {
        return new Writers(api, this);
    }

    JsonNode self() {
        if (self == null) {
            self = api.get("/user");
        }
        return self;
    }
}
