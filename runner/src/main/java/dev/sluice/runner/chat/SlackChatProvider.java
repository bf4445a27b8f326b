package dev.sluice.runner.chat;

import dev.sluice.plugin.ChatProvider;
import dev.sluice.plugin.Options;
import dev.sluice.port.Chat;
import java.util.List;

/** Makes a {@link SlackChat} from a configuration file. */
public final class SlackChatProvider implements ChatProvider {
    @Override
    public String type() {
        return "slack";
    }

    @Override
    public List<String> keys() {
        return List.of("webhook");
    }

    @Override
    public Chat create(Options options) {
        return SlackChat.of(options.require("webhook").secretUrl());
    }
}
