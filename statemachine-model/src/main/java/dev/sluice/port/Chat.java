package dev.sluice.port;

import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Where people are told that something needs them. */
public interface Chat extends Service {
    /** Posts plain text, escaped so that it mentions nobody. After a crash or a lost reply it may be posted twice. */
    void send(String text);

    /**
     * Posts a question that an operator may answer here: an escalation of the lifecycle.
     *
     * @param token the same for each repeat of one question
     * @return the id that replies will name, or empty if this chat takes none
     */
    default Optional<String> ask(UUID token, String text) {
        send(text);
        return Optional.empty();
    }

    /**
     * Reads the operators' replies. It is called at each poll, while a question is open. Sluice obeys whatever is
     * returned, so leave out what anyone else wrote.
     *
     * @param cursor the last one that a read returned; before that, the id of the first question asked while none was
     *     open
     */
    default Replies replies(String cursor) {
        return new Replies(List.of(), Optional.empty());
    }

    /**
     * Tells this chat from a project's others, so that its open questions and queued messages stay with it when chats are
     * added, removed or reordered. The first word is its kind: a chat that takes the place of one of its kind inherits them.
     * The id is stored, so it must not reveal a secret. By default it is the class and the {@link #quota()}.
     */
    default String id() {
        // The rest of a lambda's name differs from run to run.
        String kind = getClass().getName().replaceFirst("(\\$\\$Lambda).*", "$1");
        return kind + quota().map(name -> " " + name).orElse("");
    }
}
