package com.example.folder;

import dev.sluice.plugin.BoardOptions;
import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.Option;
import dev.sluice.port.Board;
import java.util.List;

/** Lets a configuration say {@code board: {type: folder, path: cards}}. */
public final class FolderBoardProvider implements BoardProvider {
    @Override
    public String type() {
        return "folder";
    }

    @Override
    public List<String> keys() {
        return List.of("path", "webhookToken");
    }

    @Override
    public Board create(BoardOptions options) {
        return new FolderBoard(
                options.require("path").path(),
                options.doneColumn(),
                options.get("webhookToken").map(Option::token).map(TokenWebhook::new));
    }
}
