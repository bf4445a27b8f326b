package dev.sluice.runner.internal.dashboard;

import static dev.sluice.runner.internal.dashboard.Forms.done;
import static dev.sluice.runner.internal.dashboard.Forms.field;

import dev.sluice.Sluice;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.Change;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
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
        done(request, snapshots, "/", "Paused. Running jobs go on.");
    }

    void resume(Context request) {
        sluice.resume();
        done(request, snapshots, "/", "Resumed.");
    }

    void onTicket(Context request) {
        String project = request.pathParam("project");
        String key = request.pathParam("key");
        String outcome = switch (field(request, "action")) {
            case "reply" -> {
                String question = field(request, "question");
                if (!question.isEmpty() && !question.equals(TicketPage.question(sluice.status(project, key)))) {
                    throw new SluiceException(key + " has moved on since that question, so your reply wasn't sent");
                }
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
                String commit = field(request, "commit");
                if (!commit.isEmpty() && !isNewest(commit, sluice.change(project, key))) {
                    throw new SluiceException(key + " has moved on since that commit, so it wasn't approved");
                }
                sluice.approve(project, key);
                yield "Approved " + key + ".";
            }
            case "stop" -> {
                sluice.stopTicket(project, key);
                yield "Stopping " + key + ".";
            }
            case "move" -> new CardActions(sluice, snapshots).move(request);
            case "comment" -> {
                sluice.localBoard(project).commentAs(AUTHOR, key, field(request, "text"), List.of());
                yield "Commented on " + key + ".";
            }
            case "merge" -> merge(request, project, key);
            default ->
                throw new UsageException(
                        "the action must be reply, revise, retry, approve, stop, move, comment or merge");
        };
        done(request, snapshots, Links.ticket(project, key), outcome);
    }

    private static boolean isNewest(String commit, Change change) {
        return change.unpushed().or(change::head).equals(Optional.of(commit));
    }

    /** A page may have been left open while something else was pushed, which no poll may have seen yet. */
    private String merge(Context request, String project, String key) {
        TicketStatus ticket = sluice.status(project, key);
        PullRequest pr = ticket.pullRequest().orElseThrow(() -> new SluiceException(key + " has no pull request"));
        boolean force = field(request, "force").equals("true");
        Optional<String> hold = MergeOffer.hold(ticket, sluice.isPaused());
        if (hold.isPresent() && !force && !field(request, "despiteHold").equals("true")) {
            throw new SluiceException("pull request " + pr.number() + " wasn't merged, because " + hold.get());
        }
        Merges.MergeReport attempt = merges.merge(ticket, pr.number(), field(request, "head"), force);
        snapshots.expire();
        return switch (attempt.state()) {
            case TAKEN -> attempt.text();
            case UNDER_WAY -> {
                request.status(HttpStatus.ACCEPTED);
                yield attempt.text();
            }
            case REFUSED, FAILED -> throw new SluiceException(attempt.text());
        };
    }
}
