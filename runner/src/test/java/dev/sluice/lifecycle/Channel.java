package dev.sluice.lifecycle;

import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A chat that takes replies. */
final class Channel implements Chat {
    final List<String> alerts = new CopyOnWriteArrayList<>();
    final List<String> questions = new CopyOnWriteArrayList<>();
    private final List<Reply> replies = new CopyOnWriteArrayList<>();
    private final AtomicInteger ids = new AtomicInteger();
    private final List<String> questionIds = new CopyOnWriteArrayList<>();
    final AtomicInteger reads = new AtomicInteger();

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public void send(String text) {
        alerts.add(text);
    }

    @Override
    public Optional<String> ask(UUID token, String text) {
        String id = Integer.toString(ids.incrementAndGet());
        questionIds.add(id);
        questions.add(text);
        return Optional.of(id);
    }

    @Override
    public Replies replies(String cursor) {
        reads.incrementAndGet();
        List<Reply> newer = replies.stream()
                .filter(reply -> Integer.parseInt(reply.id()) > Integer.parseInt(cursor))
                .toList();
        return new Replies(
                newer, newer.stream().reduce((first, second) -> second).map(Reply::id));
    }

    /** Answers the question that was asked in this place, counting from 0. */
    void reply(int question, String text) {
        replies.add(new Reply(Integer.toString(ids.incrementAndGet()), questionIds.get(question), "operator", text));
    }
}
