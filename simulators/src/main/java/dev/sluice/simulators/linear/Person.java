package dev.sluice.simulators.linear;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Someone who writes in the simulated workspace. */
public enum Person {
    /** The full member whose API key Sluice uses. */
    OPERATOR,
    MEMBER,
    GUEST,
    /** An integration, which has no user. */
    BOT,
    /** Someone who writes through Slack or e-mail, and has no account. */
    EXTERNAL,
    /** An agent that is installed as a user. */
    APP,
    /** A full member whose account has been suspended. */
    SUSPENDED,
    /** An integration that acts in the name of {@link #MEMBER}. */
    BOT_AS_MEMBER;

    public String email() {
        return handle() + "@example.com";
    }

    /** The id of this person's user. */
    public String id() {
        return UUID.nameUUIDFromBytes(name().getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** The row with this person as its author, in the fields that its type has for users and for outsiders. */
    Row sign(Row row, String userField, String externalField) {
        Row unsigned = row.with(userField, null).with(externalField, null).with("botActor", null);
        var bot = new Row(Map.of("type", "integration", "name", "bot"));
        return switch (this) {
            case BOT -> unsigned.with("botActor", bot);
            case BOT_AS_MEMBER -> unsigned.with("botActor", bot).with(userField, MEMBER.user());
            case EXTERNAL -> unsigned.with(externalField, new Row(Map.of("id", id(), "name", handle())));
            default -> unsigned.with(userField, user());
        };
    }

    private Row user() {
        return new Row(Map.of(
                "id",
                id(),
                "name",
                handle(),
                "email",
                email(),
                "active",
                this != SUSPENDED,
                "guest",
                this == GUEST,
                "app",
                this == APP,
                "isMe",
                this == OPERATOR));
    }

    private String handle() {
        return name().toLowerCase(Locale.ROOT);
    }
}
