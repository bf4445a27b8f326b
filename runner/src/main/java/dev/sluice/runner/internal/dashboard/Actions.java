package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.Card;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Carries out what the pages' forms ask. Sluice itself decides whether each applies. */
final class Actions {
    /** The dashboard has no accounts. */
    private static final String AUTHOR = "a dashboard user";

    private final Sluice sluice;
    private final Snapshots snapshots;
    private final Merges merges;

    Actions(Sluice sluice, Snapshots snapshots, Merges merges) {
        this.merges = merges;
        this.sluice = sluice;
        this.snapshots = snapshots;
    }

    void pause(Context request) {
        sluice.pause();
        done(request, "/", "Paused. Running jobs go on.");
    }

    void resume(Context request) {
        sluice.resume();
        done(request, "/", "Resumed.");
    }

    void add(Context request) {
        CardEdit edit = CardEdit.builder()
                .title(field(request, "title"))
                .body(field(request, "body"))
                .column(Optional.of(field(request, "column")).filter(name -> !name.isBlank()))
                .build();
        Card card = sluice.localBoard(request.pathParam("project")).add(edit);
        done(request, "/", "Added " + card.key() + " to " + card.column() + ".");
    }

    void onTicket(Context request) {
        String project = request.pathParam("project");
        String key = request.pathParam("key");
        String outcome = switch (field(request, "action")) {
            case "reply" -> {
                sluice.reply(project, key, field(request, "text"));
                yield "Sent your reply to " + key + ".";
            }
            case "revise" -> {
                sluice.revise(project, key, field(request, "text"));
                yield "Sent " + key + " back to the agent.";
            }
            case "retry" -> {
                sluice.retry(project, key);
                yield "Retrying " + key + ".";
            }
            case "approve" -> {
                sluice.approve(project, key);
                yield "Approved " + key + ".";
            }
            case "stop" -> {
                sluice.stopTicket(project, key);
                yield "Stopping " + key + ".";
            }
            case "move" ->
                "Moved " + key + " to "
                        + sluice.localBoard(project)
                                .move(key, field(request, "column"))
                                .column() + ".";
            case "comment" -> {
                sluice.localBoard(project).commentAs(AUTHOR, key, field(request, "text"), List.of());
                yield "Commented on " + key + ".";
            }
            case "merge" -> merge(request, project, key);
            default ->
                throw new UsageException(
                        "the action must be reply, revise, retry, approve, stop, move, comment or merge");
        };
        done(request, Links.ticket(project, key), outcome);
    }

    /** A page may have been left open while something else was pushed, which no poll may have seen yet. */
    private String merge(Context request, String project, String key) {
        TicketStatus ticket = sluice.status(project, key);
        PullRequest pr = ticket.pullRequest().orElseThrow(() -> new SluiceException(key + " has no pull request"));
        Merges.MergeReport attempt = merges.merge(
                ticket.project(),
                pr.number(),
                field(request, "head"),
                field(request, "force").equals("true"));
        snapshots.expire();
        return switch (attempt.state()) {
            case MERGED -> attempt.text();
            case UNDER_WAY -> {
                request.status(HttpStatus.ACCEPTED);
                yield attempt.text();
            }
            case REFUSED, FAILED -> throw new SluiceException(attempt.text());
        };
    }

    /** Browsers send a form's line breaks as CRLF. */
    private static String field(Context request, String name) {
        if (!request.isFormUrlencoded()) {
            // The size limit covers no other kind.
            throw new UsageException("send the form as application/x-www-form-urlencoded");
        }
        return Objects.requireNonNullElse(request.formParam(name), "").replace("\r\n", "\n");
    }

    private void done(Context request, String page, String outcome) {
        snapshots.expire();
        if (Pages.isWanted(request)) {
            request.redirect(page, HttpStatus.SEE_OTHER);
        } else {
            request.contentType(Dashboard.TEXT).result(outcome + "\n");
        }
    }
}
