package dev.sluice.runner.internal.engine;

import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.Replied;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts escalations to one chat, and reads its replies at each poll while a question is open there. */
final class ChatWatcher {
    private final Site site;
    private final int chat;
    private final World world;
    private final Decider decider;
    private final Lookup<Chat> reads;
    private final Cadence cadence;

    private ChatWatcher(Site site, int chat, World world, Workers workers, Decider decider) {
        this.site = site;
        this.chat = chat;
        this.world = world;
        this.decider = decider;
        this.reads = new Lookup<>(site.chats.get(chat), world, workers);
        this.cadence = new Cadence(world.settings.poll());
    }

    static List<ChatWatcher> all(Site site, World world, Workers workers, Decider decider) {
        return site.chats.numbers().stream()
                .map(chat -> new ChatWatcher(site, chat, world, workers, decider))
                .toList();
    }

    /** The errand. Reading starts from the first question that is asked while none is open. */
    static void ask(Trip trip, Ask ask) {
        if (!trip.isWanted()) {
            return;
        }
        int chat = trip.parcel.chat();
        Link<Chat> link = trip.site.chats.get(chat);
        link.call(service -> service.ask(trip.parcel.token(), Errands.comment(service, ask.text(), ask.detail())))
                .ifPresent(question -> {
                    trip.onLoop(world -> {
                        if (world.chatCursor(link).isEmpty()) {
                            world.setChatCursor(link, Optional.of(question));
                        }
                    });
                    trip.tell(now -> new Asked(now, ask.escalation(), List.of(qualified(chat, question))));
                });
    }

    void beginSweep() {
        cadence.ask();
        reads.retryNow();
    }

    boolean isReading() {
        return reads.isUnderWay();
    }

    Stream<String> outages() {
        return reads.outage().stream();
    }

    void launch() {
        Link<Chat> link = site.chats.get(chat);
        Optional<String> cursor = world.chatCursor(link);
        if (cursor.isEmpty() || !cadence.isDue(world.now()) || !reads.canStart() || isAsking()) {
            return;
        }
        cadence.done(world.now());
        if (site.tickets().stream()
                .noneMatch(ticket -> questions(ticket).anyMatch(id -> id.startsWith(qualified(chat, ""))))) {
            reads.forgive();
            world.setChatCursor(link, Optional.empty());
            return;
        }
        reads.start(service -> service.replies(cursor.get()), replies -> take(link, replies), cadence::ask);
    }

    /** A reply to a question whose id isn't stored yet would be passed over for good. */
    private boolean isAsking() {
        return world.outbox.in(new Outbox.Lane(site.name(), 0, Effect.Destination.CHAT, chat)).stream()
                .map(Parcel::effect)
                .anyMatch(Ask.class::isInstance);
    }

    private void take(Link<Chat> link, Replies replies) {
        for (Reply reply : replies.replies()) {
            String question = qualified(chat, reply.question());
            Reply named = new Reply(reply.id(), question, reply.author(), reply.text());
            site.tickets().stream()
                    .filter(ticket -> questions(ticket).anyMatch(question::equals))
                    .findFirst()
                    .ifPresent(ticket -> decider.decide(ticket, new Replied(world.now(), named)));
        }
        if (replies.cursor().isPresent()) {
            world.setChatCursor(link, replies.cursor());
        }
    }

    private static Stream<String> questions(Ticket ticket) {
        return ticket.facts().openQuestions().stream();
    }

    /** Two chats may give out the same id. */
    private static String qualified(int chat, String question) {
        return chat + ":" + question;
    }
}
