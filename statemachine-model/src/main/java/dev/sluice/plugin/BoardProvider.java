package dev.sluice.plugin;

import dev.sluice.port.Board;

/** Makes the board of a project that has {@code board: {type: TYPE}}. */
public interface BoardProvider extends ServiceProvider {
    Board create(BoardOptions options);
}
