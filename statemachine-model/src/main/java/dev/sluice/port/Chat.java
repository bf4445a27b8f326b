package dev.sluice.port;

import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Where people are told that something needs them. */
public interface Chat extends Service {
    /** Posts plain text, escaped so that it mentions nobody. After a crash or a lost reply it may be posted twice. */
    void send(String text);

    /**
     * Posts a question that an operator may answer here.
     *
     * @param token the same for each repeat of one question
     * @return the id that replies will name, or empty if this chat takes none
     */
    default Optional<String> ask(UUID token, String text) {
        send(text);
        return Optional.empty();
    }

    /**
     * Reads the operators' replies. It is called only while a question is open.
     *
     * @param cursor from the last read; the first time, the id of the first question
     */
    default Replies replies(String cursor) {
        return new Replies(List.of(), Optional.empty());
    }
}
