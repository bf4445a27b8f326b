package dev.sluice.runner.internal.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.TicketStatus;
import java.util.List;
import java.util.Locale;

/** The one JSON form of the tickets, for {@code status --json} and for HTTP. */
public final class TicketJson {
    private TicketJson() {}

    public static ArrayNode of(List<TicketStatus> tickets) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (TicketStatus ticket : tickets) {
            array.addObject()
                    .put("project", ticket.project())
                    .put("key", ticket.key())
                    .put("title", ticket.title())
                    .put("state", ticket.state())
                    .put("column", ticket.column())
                    .put("waitingFor", ticket.waitingFor().orElse(null))
                    .put("needsPerson", ticket.needsPerson())
                    .put("message", ticket.message().orElse(null))
                    .put("phase", ticket.phase().name().toLowerCase(Locale.ROOT))
                    .put("dropped", ticket.dropped().orElse(null))
                    .put(
                            "priority",
                            ticket.priority().stream().boxed().findFirst().orElse(null))
                    .put("pr", ticket.pullRequest().map(PullRequest::number).orElse(null))
                    .put("prUrl", ticket.pullRequest().flatMap(PullRequest::url).orElse(null))
                    .put("branch", ticket.branch())
                    .put("since", ticket.since().toString())
                    .put("tokens", ticket.spend().tokens())
                    .put("costUsd", ticket.spend().usd());
        }
        return array;
    }
}
