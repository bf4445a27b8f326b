package dev.sluice.runner.chat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the bot may do in a channel. Discord has no call that says so, so it is worked out from roles and overwrites. */
record DiscordAccess(JsonNode channel, long permissions, boolean timedOut) {
    private static final long EVERYTHING = -1;
    private static final long ADMINISTRATOR = 1L << 3;
    private static final long VIEW_CHANNEL = 1L << 10;
    private static final long SEND_MESSAGES = 1L << 11;
    private static final long READ_MESSAGE_HISTORY = 1L << 16;
    private static final long CONNECT = 1L << 20;
    private static final long MANAGE_THREADS = 1L << 34;
    private static final long SEND_MESSAGES_IN_THREADS = 1L << 38;

    private static final int PRIVATE_THREAD = 12;
    private static final Set<Integer> THREADS = Set.of(10, 11, PRIVATE_THREAD);
    private static final Set<Integer> VOICE_AND_STAGE = Set.of(2, 13);
    /** A category, a directory, a forum and a media channel. */
    private static final Set<Integer> WITHOUT_MESSAGES = Set.of(4, 14, 15, 16);

    static DiscordAccess read(DiscordApi api, JsonNode channel, Instant now) {
        if (!channel.hasNonNull("guild_id")) {
            return new DiscordAccess(channel, EVERYTHING, false);
        }
        // The role @everyone has the server's id.
        String everyone = channel.path("guild_id").asText();
        String bot = id(api.get("/users/@me"));
        JsonNode server = api.get("/guilds/" + everyone);
        JsonNode member = api.get("/guilds/" + everyone + "/members/" + bot);
        Set<String> roles =
                member.path("roles").valueStream().map(JsonNode::asText).collect(Collectors.toSet());
        long granted = union(server.path("roles"), id -> id.equals(everyone) || roles.contains(id), "permissions");
        if ((granted & ADMINISTRATOR) != 0 || server.path("owner_id").asText().equals(bot)) {
            return new DiscordAccess(channel, EVERYTHING, false);
        }
        JsonNode overwrites = overwrites(api, channel);
        granted = overwritten(granted, overwrites, everyone::equals);
        granted = overwritten(granted, overwrites, roles::contains);
        granted = overwritten(granted, overwrites, bot::equals);
        String until = member.path("communication_disabled_until").asText("");
        boolean timedOut =
                !until.isEmpty() && OffsetDateTime.parse(until).toInstant().isAfter(now);
        return new DiscordAccess(channel, granted, timedOut);
    }

    /** Whether the server is one for a community, which strangers join, and shows the channel to all its members. */
    static boolean isOpenToStrangers(DiscordApi api, JsonNode channel) {
        if (!channel.hasNonNull("guild_id") || type(channel) == PRIVATE_THREAD) {
            return false;
        }
        String everyone = channel.path("guild_id").asText();
        JsonNode server = api.get("/guilds/" + everyone);
        if (server.path("features")
                .valueStream()
                .noneMatch(feature -> feature.asText().equals("COMMUNITY"))) {
            return false;
        }
        long granted = union(server.path("roles"), everyone::equals, "permissions");
        return (overwritten(granted, overwrites(api, channel), everyone::equals) & VIEW_CHANNEL) != 0;
    }

    /** A thread has its parent's. */
    private static JsonNode overwrites(DiscordApi api, JsonNode channel) {
        JsonNode ruling = isThread(channel)
                ? api.get("/channels/" + channel.path("parent_id").asText())
                : channel;
        return ruling.path("permission_overwrites");
    }

    /** Why the bot can't post, and how to mend that. It completes a sentence that begins with "Discord". */
    Optional<String> obstacleToPosting() {
        String refusal = "won't let the bot send messages in the channel. ";
        if (WITHOUT_MESSAGES.contains(type(channel))) {
            return Optional.of(
                    "takes no messages in a category or a forum. Set discord.channel to a text channel or a thread.");
        }
        if (!has(VIEW_CHANNEL)) {
            return Optional.of(refusal + "Allow it View Channel and Send Messages there.");
        }
        if (!has(isThread(channel) ? SEND_MESSAGES_IN_THREADS : SEND_MESSAGES)) {
            return Optional.of(refusal
                    + (isThread(channel)
                            ? "Allow it Send Messages in Threads in the thread's parent channel."
                            : "Allow it Send Messages there."));
        }
        if (channel.at("/thread_metadata/locked").asBoolean() && !has(MANAGE_THREADS)) {
            return Optional.of(refusal + "Unlock the thread.");
        }
        return timedOut ? Optional.of(refusal + "Remove its timeout on the server.") : Optional.empty();
    }

    /** The permission that the bot lacks for reading replies. */
    Optional<String> lackedForReading() {
        if (VOICE_AND_STAGE.contains(type(channel)) && !has(CONNECT)) {
            return Optional.of("Connect");
        }
        return has(READ_MESSAGE_HISTORY) ? Optional.empty() : Optional.of("Read Message History");
    }

    private boolean has(long permission) {
        return (permissions & permission) != 0;
    }

    /** Among overwrites of one rank, allowing wins. */
    private static long overwritten(long granted, JsonNode overwrites, Predicate<String> whose) {
        return (granted & ~union(overwrites, whose, "deny")) | union(overwrites, whose, "allow");
    }

    /** Permissions come as numbers of any length, of which only the low bits matter here. */
    private static long union(JsonNode list, Predicate<String> whose, String field) {
        return list.valueStream()
                .filter(item -> whose.test(id(item)))
                .mapToLong(item -> new BigInteger(item.path(field).asText("0")).longValue())
                .reduce(0, (some, more) -> some | more);
    }

    private static boolean isThread(JsonNode channel) {
        return THREADS.contains(type(channel));
    }

    private static int type(JsonNode channel) {
        return channel.path("type").asInt();
    }

    private static String id(JsonNode object) {
        return object.path("id").asText();
    }
}
