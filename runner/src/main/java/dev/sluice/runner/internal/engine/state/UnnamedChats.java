package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Chat;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.secret.Fenced;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect.Destination;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out which chats a state folder means that stored only their positions, as the first release did. The chats may have
 * changed in the same upgrade, so what is stored under a position counts for more than the position.
 */
final class UnnamedChats {
    /** No project had more chats than this. */
    private static final int MOST = 16;

    private static final String UNKNOWN = "";

    private final String project;
    private final List<Chat> chats;
    private final List<String> ids;
    private final List<String> unplaced;
    private final Queries stored;
    private final List<OutboxEntry> queued;

    UnnamedChats(Project project, List<String> ids, Queries stored) {
        this.project = project.name();
        this.chats = project.chats();
        this.ids = ids;
        this.unplaced = new ArrayList<>(ids);
        this.stored = stored;
        this.queued = stored.outbox().stream()
                .filter(entry ->
                        entry.project().equals(project.name()) && entry.effect().destination() == Destination.CHAT)
                .toList();
    }

    /** The id of the chat that stood at each position, or an empty one where that chat is gone. */
    List<String> identify() {
        int used = IntStream.range(0, MOST)
                .filter(position ->
                        hasQuestions(position) || messages(position).findAny().isPresent())
                .max()
                .orElse(-1);
        List<String> found = new ArrayList<>();
        Set<Integer> open = new LinkedHashSet<>();
        for (int position = 0; position <= used; position++) {
            Optional<Predicate<String>> evidence = evidence(position);
            found.add(evidence.isPresent() ? take(position, evidence.get()) : UNKNOWN);
            if (evidence.isEmpty()) {
                open.add(position);
            }
        }
        // Positions with messages choose first, so that none is dropped while a chat is left to take it.
        open.stream()
                .sorted(Comparator.comparing(
                        position -> messages(position).findAny().isEmpty()))
                .forEach(position -> found.set(position, take(position, id -> true)));
        return found;
    }

    /** Which chats may have stood here: only one that takes replies has a cursor, and a failure names its service. */
    private Optional<Predicate<String>> evidence(int position) {
        if (hasQuestions(position)) {
            return Optional.of(id -> takesReplies(chats.get(ids.indexOf(id))));
        }
        Set<String> met =
                messages(position).flatMap(entry -> entry.outage().stream()).collect(Collectors.toSet());
        return stored.outages().stream()
                .filter(outage -> met.contains(outage.subject()))
                .flatMap(outage -> Stream.of("Slack", "Discord")
                        .filter(name -> outage.reason().contains(": " + name)))
                .findFirst()
                .map(name -> id -> Chats.kind(id).equalsIgnoreCase(name));
    }

    /** Claims the chat that is configured at this position if it fits, or else the first unclaimed one that does. */
    private String take(int position, Predicate<String> fits) {
        String id = Stream.concat(ids.stream().skip(position).limit(1), ids.stream())
                .filter(unplaced::contains)
                .filter(fits)
                .findFirst()
                .orElse(UNKNOWN);
        unplaced.remove(id);
        return id;
    }

    private static boolean takesReplies(Chat chat) {
        return Stream.of(Fenced.classOf(chat).getMethods())
                .anyMatch(method -> method.getName().equals("replies") && method.getDeclaringClass() != Chat.class);
    }

    private boolean hasQuestions(int position) {
        return stored.poll(ServiceCaller.subject(project, Chats.role(position)))
                .cursor()
                .isPresent();
    }

    private Stream<OutboxEntry> messages(int position) {
        return queued.stream().filter(entry -> entry.chat() == position);
    }
}
