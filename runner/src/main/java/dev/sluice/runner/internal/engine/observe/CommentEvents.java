package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Comment;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.report.Acknowledgements;
import dev.sluice.runner.internal.engine.state.CommentIds;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Commenter;
import dev.sluice.workflow.Commenter.Timing;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AcknowledgeOnCard;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.internal.CommentOrder;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Turns teammates' comments into orders, each once, and has what came of it said in the same place. */
public final class CommentEvents {
    private final EngineState state;
    private final Decider decider;

    public CommentEvents(EngineState state, Decider decider) {
        this.state = state;
        this.decider = decider;
    }

    public void take(Ticket ticket, Discussion discussion) {
        CommentsRead read = ticket.commentsRead();
        // Nothing is written on a card that is gone, so its comments are read again when it is back.
        if (discussion.pullRequest().isEmpty() && isGone(ticket)) {
            state.comments.save(ticket, read.withLatest(Optional.empty()));
            return;
        }
        List<Comment> unheard = discussion.unheard(read);
        if (!unheard.isEmpty()) {
            state.comments.save(
                    ticket, read.plus(unheard.stream().map(discussion::name).toList()));
            unheard.stream()
                    .filter(comment -> comment.source() == Comment.Source.TEAMMATE)
                    .forEach(comment -> hear(ticket, discussion, comment));
        }
    }

    private void hear(Ticket ticket, Discussion discussion, Comment comment) {
        Optional<Comment> question = CommentIds.openQuestion(ticket).flatMap(discussion::question);
        Optional<CommentOrder> order = CommentOrder.parse(comment.text())
                .or(() -> question.filter(asked -> discussion.repliesToSluice(comment, asked))
                        .map(asked -> new CommentOrder(
                                Optional.of(Command.REPLY), comment.text().strip())));
        UUID acknowledgement = CommentIds.acknowledgement(ticket, comment);
        // An order that has its acknowledgement was heard by a database that has since been lost or restored.
        if (order.isEmpty() || discussion.hasOwn(acknowledgement)) {
            return;
        }
        Commenter by = new Commenter(
                comment.author(),
                isOperators(comment, discussion, ticket.project.config),
                wasAway(ticket, comment) ? Timing.WHILE_AWAY : discussion.timing(comment, question, ticket.since()));
        String outcome = obey(ticket, order.get(), by);
        Effect effect = discussion.pullRequest().isPresent()
                ? new CommentOnPr(discussion.pullRequest().getAsLong(), outcome, "")
                : new AcknowledgeOnCard(comment.thread().orElse(comment.id()), outcome);
        state.outbox.add(ticket, effect, acknowledgement, state.now());
    }

    private static boolean wasAway(Ticket ticket, Comment comment) {
        return isGone(ticket)
                || ticket.commentsRead()
                        .cardBackAt()
                        .filter(comment.createdAt()::isBefore)
                        .isPresent();
    }

    private static boolean isGone(Ticket ticket) {
        return ticket.facts().card().gone().isPresent();
    }

    /** Returns what to tell the author. */
    private String obey(Ticket ticket, CommentOrder said, Commenter by) {
        Acknowledgements words = new Acknowledgements(ticket, by.name(), state.now());
        Command command = said.command().orElse(null);
        if (command == null) {
            return words.unknown();
        }
        if (CommentOrder.takesWords(command) && said.text().isEmpty()) {
            return words.lacksText(command);
        }
        Commanded order = new Commanded(state.now(), command, said.text(), Optional.of(by));
        List<Position.Advance> steps = decider.steps(ticket, order);
        return steps.stream()
                .flatMap(step -> step.effects().stream())
                .flatMap(effect -> effect instanceof RefuseOrder refusal ? Stream.of(refusal.reason()) : Stream.empty())
                .findFirst()
                .map(reason -> words.refused(command, reason))
                .orElseGet(() -> steps.isEmpty() ? words.inapplicable(command) : words.taken(command));
    }

    /** Whoever can write on the local board can run Sluice's commands too. On GitHub, any writer can edit an operator's comment. */
    private static boolean isOperators(Comment comment, Discussion discussion, Project project) {
        boolean local = discussion.pullRequest().isEmpty() && project.board().isEmpty();
        return local
                || (!comment.edited()
                        && project.operators().stream()
                                .map(name -> name.strip().replaceFirst("^@", ""))
                                .anyMatch(name -> comment.accounts().stream().anyMatch(name::equalsIgnoreCase)));
    }
}
