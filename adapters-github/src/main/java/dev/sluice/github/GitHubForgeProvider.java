package dev.sluice.github;

import dev.sluice.plugin.ForgeProvider;
import dev.sluice.plugin.Option;
import dev.sluice.plugin.Options;
import dev.sluice.port.Forge;
import java.util.List;

/** Makes a {@link GitHubForge} from a configuration file. */
public final class GitHubForgeProvider implements ForgeProvider {
    @Override
    public String type() {
        return "github";
    }

    @Override
    public List<String> keys() {
        return List.of("repository", "token", "app", "endpoint", "webhookSecret");
    }

    @Override
    public Forge create(Options options) {
        GitHubForge.Builder forge =
                GitHubForge.builder().repository(options.require("repository").text());
        LoginKeys.read(options, forge::token, forge::app);
        options.get("endpoint").map(Option::url).ifPresent(forge::endpoint);
        options.get("webhookSecret").map(Option::secret).ifPresent(forge::webhookSecret);
        return forge.build();
    }
}
