package dev.sluice.gitea;

import dev.sluice.plugin.ForgeProvider;
import dev.sluice.plugin.Option;
import dev.sluice.plugin.Options;
import dev.sluice.port.Forge;
import java.util.List;

/** Reads {@code forge: {type: gitea}}. */
public final class GiteaForgeProvider implements ForgeProvider {
    @Override
    public String type() {
        return "gitea";
    }

    @Override
    public List<String> keys() {
        return List.of("endpoint", "repository", "token", "webhookSecret");
    }

    @Override
    public Forge create(Options options) {
        GiteaForge.Builder forge = GiteaForge.builder()
                .endpoint(options.require("endpoint").url())
                .repository(options.require("repository").text())
                .token(options.require("token").token());
        options.get("webhookSecret").map(Option::secret).ifPresent(forge::webhookSecret);
        return forge.build();
    }
}
