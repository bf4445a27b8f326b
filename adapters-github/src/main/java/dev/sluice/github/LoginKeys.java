package dev.sluice.github;

import dev.sluice.plugin.Option;
import dev.sluice.plugin.Options;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the keys {@code token} and {@code app}, of which a board or a forge takes one. */
final class LoginKeys {
    private LoginKeys() {}

    static void read(Options options, Consumer<String> useToken, BiConsumer<String, String> useApp) {
        Optional<Option> token = options.get("token");
        Optional<Option> app = options.get("app");
        if (token.isPresent() == app.isPresent()) {
            throw options.mistake(token.isPresent() ? "takes `token` or `app`, not both" : "needs `token` or `app`");
        }
        token.map(Option::token).ifPresent(useToken);
        app.map(option -> option.section("id", "privateKey")).ifPresent(keys -> {
            String id = keys.require("id").text();
            Option key = keys.require("privateKey");
            if (key.isStandIn()) {
                // This command calls no service.
                useToken.accept(key.token());
            } else {
                useApp.accept(id, key.secret());
            }
        });
    }
}
