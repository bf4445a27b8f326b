package dev.sluice.runner.internal.engine.observe;

import dev.sluice.runner.internal.engine.decide.Dispatcher;
import dev.sluice.runner.internal.engine.state.Ticket;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The watchers of one project's services. */
public record ProjectWatchers(BoardWatcher board, ForgeWatcher forge, RewriteWatcher rewrites, List<ChatWatcher> chats)
        implements Dispatcher.Reader {
    public void beginSweep(boolean whole) {
        board.beginSweep(whole);
        forge.beginSweep();
        chats.forEach(ChatWatcher::beginSweep);
    }

    public void launch() {
        board.launch();
        forge.launch();
        rewrites.launch();
        chats.forEach(ChatWatcher::launch);
    }

    /** The subjects of the outages that reads are running into. */
    public Stream<String> outages() {
        return Stream.of(
                        board.outages(),
                        forge.outages(),
                        rewrites.outages(),
                        chats.stream().flatMap(ChatWatcher::outages))
                .flatMap(subjects -> subjects);
    }

    public boolean hasWorkWorthAwaiting() {
        return board.hasWorkWorthAwaiting() || forge.hasWorkWorthAwaiting();
    }

    /** Nothing is dispatched before the first poll of the forge, since a merge frees the tickets that it blocked. */
    @Override
    public boolean isUnreachable() {
        return board.isUnreachable() || !board.hasTriedPoll() || !forge.hasTriedPoll();
    }

    @Override
    public void confirm(Set<Ticket> tickets) {
        board.confirm(tickets);
    }

    @Override
    public Instant readsAgainAt() {
        return board.readsAgainAt();
    }

    @Override
    public void wakeForge() {
        forge.wake();
    }
}
