package dev.sluice.github;

import dev.sluice.plugin.BoardOptions;
import dev.sluice.plugin.BoardProvider;
import dev.sluice.plugin.Option;
import dev.sluice.port.Board;
import java.util.List;

/** Makes a {@link GitHubBoard} from a configuration file. */
public final class GitHubBoardProvider implements BoardProvider {
    @Override
    public String type() {
        return "github";
    }

    @Override
    public List<String> keys() {
        return List.of("owner", "number", "repository", "label", "scope", "token", "app", "endpoint", "webhookSecret");
    }

    @Override
    public Board create(BoardOptions options) {
        String repository = options.get("repository")
                .map(Option::text)
                .or(options::repository)
                .orElseThrow(
                        () -> options.mistake("needs `repository`, as owner/name: the one whose issues are its cards"));
        GitHubBoard.Builder board = GitHubBoard.builder()
                .repository(repository)
                .number(options.require("number").count());
        LoginKeys.read(options, board::token, board::app);
        options.get("owner").map(Option::text).ifPresent(board::owner);
        options.label().ifPresent(board::label);
        options.get("endpoint").map(Option::url).ifPresent(board::endpoint);
        options.get("webhookSecret").map(Option::secret).ifPresent(board::webhookSecret);
        return board.build();
    }
}
