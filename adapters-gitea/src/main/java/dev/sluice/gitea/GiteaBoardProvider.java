package dev.sluice.gitea;

import dev.sluice.plugin.BoardOptions;
import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.Option;
import dev.sluice.port.Board;
import java.util.List;

/** Reads {@code board: {type: gitea}}. */
public final class GiteaBoardProvider implements BoardProvider {
    @Override
    public String type() {
        return "gitea";
    }

    @Override
    public List<String> keys() {
        return List.of("endpoint", "repository", "token", "webhookSecret", "label", "scope");
    }

    @Override
    public Board create(BoardOptions options) {
        GiteaBoard.Builder board = GiteaBoard.builder()
                .endpoint(options.require("endpoint").url())
                .repository(options.get("repository")
                        .map(Option::text)
                        .or(options::repository)
                        .orElseThrow(() -> options.mistake("needs `repository`")))
                .token(options.require("token").token())
                .doneColumn(options.doneColumn());
        options.label().ifPresent(board::label);
        options.get("webhookSecret").map(Option::secret).ifPresent(board::webhookSecret);
        return board.build();
    }
}
