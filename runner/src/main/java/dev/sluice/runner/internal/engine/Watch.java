package dev.sluice.runner.internal.engine;

import java.util.List;
import java.util.stream.Stream;

/** The watchers of one project's services. */
record Watch(BoardWatcher board, ForgeWatcher forge, List<ChatWatcher> chats) {
    void beginSweep(boolean whole) {
        board.beginSweep(whole);
        forge.beginSweep();
        chats.forEach(ChatWatcher::beginSweep);
    }

    void launch() {
        board.launch();
        forge.launch();
        chats.forEach(ChatWatcher::launch);
    }

    /** The subjects of the outages that reads are running into. */
    Stream<String> outages() {
        return Stream.concat(
                Stream.concat(board.outages(), forge.outages()), chats.stream().flatMap(ChatWatcher::outages));
    }

    boolean hasWorkWorthAwaiting() {
        return board.hasWorkWorthAwaiting() || forge.hasWorkWorthAwaiting();
    }
}
