package dev.sluice.linear;

import dev.sluice.plugin.BoardOptions;
import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.Option;
import dev.sluice.port.Board;
import java.util.List;

/** Makes a {@link LinearBoard} from a configuration file. */
public final class LinearBoardProvider implements BoardProvider {
    @Override
    public String type() {
        return "linear";
    }

    @Override
    public List<String> keys() {
        return List.of("team", "label", "scope", "token", "endpoint", "webhookSecret");
    }

    @Override
    public Board create(BoardOptions options) {
        LinearBoard.Builder board = LinearBoard.builder()
                .team(options.require("team").text())
                .token(options.require("token").token());
        options.label().ifPresent(board::label);
        options.get("endpoint").map(Option::url).ifPresent(board::endpoint);
        options.get("webhookSecret").map(Option::secret).ifPresent(board::webhookSecret);
        return board.build();
    }
}
