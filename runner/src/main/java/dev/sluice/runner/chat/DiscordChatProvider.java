package dev.sluice.runner.chat;

import dev.sluice.plugin.ChatProvider;
import dev.sluice.plugin.Option;
import dev.sluice.plugin.Options;
import dev.sluice.port.Chat;
import java.util.List;

/** Makes a {@link DiscordChat} from a configuration file. */
public final class DiscordChatProvider implements ChatProvider {
    @Override
    public String type() {
        return "discord";
    }

    @Override
    public List<String> keys() {
        return List.of("token", "channel", "operators", "endpoint");
    }

    @Override
    public Chat create(Options options) {
        DiscordChat.Builder chat = DiscordChat.builder()
                .token(options.require("token").token())
                .channel(options.require("channel").text());
        options.get("operators").map(Option::texts).ifPresent(chat::operators);
        options.get("endpoint").map(Option::url).ifPresent(chat::endpoint);
        return chat.build();
    }
}
