package dev.sluice.runner.chat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Settings;
import dev.sluice.adapters.internal.Signatures;
import dev.sluice.adapters.internal.Text;
import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Posts to a Discord channel as a bot, and takes its operators' replies to questions there. */
public final class DiscordChat implements Chat {
    private static final int MAX_CONTENT = 2000;
    private static final int PAGE = 100;
    private static final int REPLY = 19;
    private static final int SUPPRESS_EMBEDS = 1 << 2;
    /** The application flags for the Message Content intent, as granted to large bots and to small ones. */
    private static final long MESSAGE_CONTENT = 1 << 18 | 1 << 19;

    private static final String INTENT_ADVICE =
            "Turn on the bot's Message Content intent in Discord's developer portal, or mention the bot in each reply.";
    private static final String HOW_TO_ANSWER = "\n\nReply to this message to answer.";

    private final Set<String> secrets;
    private final DiscordApi api;
    private final String channel;
    private final Set<String> operators;
    private final String quota;

    private DiscordChat(Builder builder) {
        api = new DiscordApi(builder.endpoint, builder.token);
        channel = "/channels/" + builder.channel;
        secrets = Set.of(builder.token);
        operators = builder.operators;
        quota = "discord " + Signatures.fingerprint(builder.endpoint + " " + builder.token);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Set<String> secrets() {
        return secrets;
    }

    @Override
    public boolean isPublic() {
        return DiscordAccess.isOpenToStrangers(api, api.get(channel));
    }

    @Override
    public void send(String text) {
        post(plain(text, MAX_CONTENT), Map.of());
    }

    /** Without operators nobody could answer, so the question is only posted. */
    @Override
    public Optional<String> ask(UUID token, String text) {
        String ending = operators.isEmpty() ? "" : HOW_TO_ANSWER;
        String id = post(plain(text, MAX_CONTENT - ending.length()) + ending, once(token.toString()));
        return operators.isEmpty() ? Optional.empty() : Optional.of(id);
    }

    @Override
    public Replies replies(String cursor) {
        NavigableMap<Long, JsonNode> messages = messagesAfter(Long.parseLong(cursor));
        List<JsonNode> answers =
                messages.values().stream().filter(this::isOperatorsReply).toList();
        answers.stream()
                .filter(DiscordChat::mayAnswerAQuestion)
                .map(DiscordChat::reply)
                .filter(reply -> reply.text().isEmpty())
                .findFirst()
                .ifPresent(this::explainEmpty);
        List<Reply> replies = answers.stream()
                .map(DiscordChat::reply)
                .filter(reply -> !reply.text().isEmpty())
                .toList();
        return new Replies(
                replies,
                Optional.of(messages.isEmpty() ? cursor : messages.lastKey().toString()));
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(quota);
    }

    /** The token is no part of it, so that a new one changes nothing. */
    @Override
    public String id() {
        return "discord " + channel;
    }

    @Override
    public List<String> diagnose() {
        JsonNode place = api.get(channel);
        DiscordAccess access = DiscordAccess.read(api, place, Instant.now());
        access.obstacleToPosting().ifPresent(obstacle -> {
            throw api.failure(Kind.UNAUTHORIZED, obstacle);
        });
        if (operators.isEmpty()) {
            return List.of("Nobody can answer in Discord. List the user ids of those who may in discord.operators.");
        }
        var warnings = new ArrayList<String>();
        Optional<String> lacked = access.lackedForReading();
        if (lacked.isPresent()
                || (place.hasNonNull("last_message_id")
                        && api.get(channel + "/messages?limit=1").isEmpty())) {
            warnings.add("Discord shows the bot no messages in the channel, so no reply would count. Allow it "
                    + lacked.orElse("Read Message History") + " there.");
        }
        if ((api.get("/applications/@me").path("flags").asLong() & MESSAGE_CONTENT) == 0) {
            warnings.add("Discord hides the text of replies from the bot. " + INTENT_ADVICE);
        }
        return warnings;
    }

    /** The messages after a cursor: all of them, or as many of the oldest as the rate limit allows. */
    private NavigableMap<Long, JsonNode> messagesAfter(long cursor) {
        NavigableMap<Long, JsonNode> batch = batchAfter(cursor);
        var messages = new TreeMap<>(batch);
        try {
            while (batch.size() >= PAGE) {
                batch = batchAfter(batch.lastKey());
                messages.putAll(batch);
            }
        } catch (ServiceException e) {
            if (e.kind() != Kind.RATE_LIMITED) {
                throw e;
            }
        }
        return messages;
    }

    /** Discord doesn't promise that a full page holds the oldest messages, so this looks for a gap before it. */
    private NavigableMap<Long, JsonNode> batchAfter(long cursor) {
        NavigableMap<Long, JsonNode> page = page("after=" + cursor);
        var batch = new TreeMap<>(page);
        while (page.size() == PAGE && page.firstKey() > cursor) {
            page = page("before=" + page.firstKey());
            batch.putAll(page);
        }
        return batch.tailMap(cursor, false);
    }

    private NavigableMap<Long, JsonNode> page(String where) {
        var page = new TreeMap<Long, JsonNode>();
        api.get(channel + "/messages?limit=" + PAGE + "&" + where)
                .forEach(message -> page.put(message.path("id").asLong(), message));
        return page;
    }

    private boolean isOperatorsReply(JsonNode message) {
        return message.path("type").asInt() == REPLY
                && message.path("message_reference").hasNonNull("message_id")
                && operators.contains(message.at("/author/id").asText());
    }

    /** Discord may leave out the message replied to. */
    private static boolean mayAnswerAQuestion(JsonNode message) {
        return !message.hasNonNull("referenced_message")
                || message.at("/referenced_message/content").asText().endsWith(HOW_TO_ANSWER);
    }

    private static Reply reply(JsonNode message) {
        return new Reply(
                message.path("id").asText(),
                message.at("/message_reference/message_id").asText(),
                message.at("/author/username").asText(),
                message.path("content")
                        .asText()
                        .replaceFirst("^\\s*<@!?\\d+>", "")
                        .strip());
    }

    /** Otherwise the operator would wait for a ticket that never moves. */
    private void explainEmpty(Reply reply) {
        var fields = new HashMap<String, Object>(once(reply.id()));
        fields.put("message_reference", Map.of("message_id", reply.id(), "fail_if_not_exists", false));
        post("Sluice sees no text in this reply, so it didn't count. " + INTENT_ADVICE + " Then answer again.", fields);
    }

    private String post(String content, Map<String, ?> fields) {
        var message = new HashMap<String, Object>(fields);
        message.put("content", content);
        message.put("allowed_mentions", Map.of("parse", List.of()));
        message.put("flags", SUPPRESS_EMBEDS);
        String id = api.post(channel + "/messages", message).path("id").asText();
        if (id.isEmpty()) {
            throw api.failure(Kind.TIMED_OUT, "accepted a message but gave no id for it");
        }
        return id;
    }

    /** For a few minutes, Discord answers a repeated nonce with the earlier message. A UUID is too long for one. */
    private static Map<String, Object> once(String key) {
        return Map.of("nonce", Signatures.fingerprint(key), "enforce_nonce", true);
    }

    /** Escapes Markdown, outside URLs, so that a ticket's title can't hide a link or swallow what follows. */
    private static String plain(String text, int limit) {
        String escaped = Pattern.compile("(https?://[^\\s<>\\[\\]()`|]+)|[\\\\*_~`|<\\[\\]]|(?m:^[#>-])")
                .matcher(text)
                .replaceAll(match -> match.group(1) == null ? "\\\\$0" : "$0");
        return Text.cut(escaped, limit);
    }

    /** Builds a chat. The token and the channel are required. */
    public static final class Builder {
        private String token = "";
        private String channel = "";
        private Set<String> operators = Set.of();
        private URI endpoint = URI.create("https://discord.com");

        private Builder() {}

        /** The bot's token. */
        public Builder token(String token) {
            this.token = token.strip().replaceFirst("(?i)^Bot\\s+", "");
            return this;
        }

        /** The channel's numeric id. */
        public Builder channel(String id) {
            channel = numeric("The Discord channel", id);
            return this;
        }

        /** The numeric user ids of those whose replies count. Names won't do, as they can change hands. */
        public Builder operators(Collection<String> userIds) {
            operators = userIds.stream()
                    .map(id -> numeric("A Discord operator", id))
                    .collect(Collectors.toUnmodifiableSet());
            return this;
        }

        /** Where Discord is, with or without {@code /api/v10}. The default is {@code https://discord.com}. */
        public Builder endpoint(URI endpoint) {
            this.endpoint = Settings.webAddress("The Discord endpoint", endpoint);
            return this;
        }

        /**
         * Builds the chat, without calling Discord.
         *
         * @throws IllegalArgumentException if the token or the channel is missing
         */
        public DiscordChat build() {
            Settings.token("The Discord token", token);
            Settings.required("The Discord channel", channel);
            return new DiscordChat(this);
        }

        private static String numeric(String what, String id) {
            if (!id.strip().matches("\\d+")) {
                throw new IllegalArgumentException(
                        what + " must be a numeric id, not a name. Copy it in Discord with Developer Mode on.");
            }
            return id.strip();
        }
    }
}
