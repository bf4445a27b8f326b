package dev.sluice.runner.internal.engine;

import java.util.stream.Stream;

/** The watchers of one project's services. */
record Watch(BoardWatcher board, ForgeWatcher forge) {
    void beginSweep(boolean whole) {
        board.beginSweep(whole);
        forge.beginSweep();
    }

    void launch() {
        board.launch();
        forge.launch();
    }

    /** The subjects of the outages that reads are running into. */
    Stream<String> outages() {
        return Stream.concat(board.outages(), forge.outages());
    }

    boolean hasWorkWorthAwaiting() {
        return board.hasWorkWorthAwaiting() || forge.hasWorkWorthAwaiting();
    }
}
