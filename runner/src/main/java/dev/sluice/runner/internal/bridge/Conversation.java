package dev.sluice.runner.internal.bridge;

import com.agentclientprotocol.sdk.spec.AcpClientSession.AcpError;
import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.ContentBlock;
import com.agentclientprotocol.sdk.spec.AcpSchema.PromptRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.TextContent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Takes a program from its start to its answer. */
final class Conversation {
    private static final String END_TURN = "end_turn";
    private static final long CANCEL_SECONDS = 10;
    private static final int MOST_REMINDERS = 10;
    private static final int LONGEST_QUOTE = 2000;

    private final Terms terms;
    private final Program program;
    private final Printer printer;
    private final Meter meter;
    private final Listener listener;
    private final Connection connection;
    private final Session session;
    private boolean hasPrompted;

    /** How a turn stopped, and the message that ended it. */
    private record Turn(String stopReason, String message) {}

    Conversation(Terms terms, Program program, Printer printer) {
        this.terms = terms;
        this.program = program;
        this.printer = printer;
        this.meter = new Meter(terms.task());
        this.listener = new Listener(new Permissions(terms.rights(), Path.of(terms.directory())), printer, meter);
        this.connection = new Connection(program, listener);
        this.session = new Session(connection, terms);
    }

    /** Returns the status to exit with. */
    int hold(String prompt) throws IOException, InterruptedException {
        try {
            session.open();
            printer.print(session.event());
            Terms.Task task = terms.task();
            printer.print(task == null ? Printer.last(Ending.READY) : work(task, prompt));
            return 0;
        } catch (Connection.Unfit e) {
            printer.end(Ending.UNFIT, String.valueOf(e.getMessage()));
        } catch (AcpError e) {
            String data = e.getData() == null ? "" : " " + e.getData();
            printer.print(Printer.last(hasPrompted ? Ending.ERROR : Ending.NO_SESSION)
                    .put("code", e.getCode())
                    .put("text", e.getError().message() + Printer.endOf(data, LONGEST_QUOTE)));
        } catch (Connection.Gone e) {
            printer.endPassage();
            return program.status();
        }
        return 1;
    }

    private ObjectNode work(Terms.Task task, String prompt) throws IOException {
        AnswerForm form = new AnswerForm(task.schema());
        listener.follow(session.id());
        Turn turn = turn(
                task.note().isEmpty() ? prompt : prompt + "\n\n" + task.note(),
                session.takesImages() ? Images.in(Path.of(task.attachments())) : List.of());
        for (int reminders = 0; reminders < MOST_REMINDERS && lacksAnswer(turn, form); reminders++) {
            // Some programs end their turn at each refusal, so only that earns a further reminder.
            if (!listener.takeRefusal() && reminders > 0) {
                break;
            }
            printer.print(Printer.event("reminder"));
            turn = turn(form.reminder(), List.of());
        }
        Optional<ObjectNode> answer = form.in(turn.message());
        if (listener.overBudget().isDone()) {
            // Its tools were refused from then on, so a verdict would rest on unfinished work.
            return Printer.last(Ending.OVER_BUDGET);
        }
        if (!turn.stopReason().equals(END_TURN)) {
            return Printer.last(Ending.STOPPED).put("text", turn.stopReason());
        }
        return answer.isPresent()
                ? Printer.last(Ending.ANSWERED).set("answer", answer.orElseThrow())
                : Printer.last(Ending.UNANSWERED).put("text", Printer.endOf(turn.message(), LONGEST_QUOTE));
    }

    private boolean lacksAnswer(Turn turn, AnswerForm form) {
        return turn.stopReason().equals(END_TURN)
                && form.in(turn.message()).isEmpty()
                && !listener.overBudget().isDone();
    }

    private Turn turn(String text, List<ContentBlock> more) {
        List<ContentBlock> blocks = new ArrayList<>(List.of(new TextContent(text)));
        blocks.addAll(more);
        meter.input(text.length());
        printer.print(meter.event());
        hasPrompted = true;
        CompletableFuture<JsonNode> reply =
                connection.send(AcpSchema.METHOD_SESSION_PROMPT, new PromptRequest(session.id(), blocks));
        CompletableFuture<?> unused = listener.overBudget().thenRun(() -> {
            connection.cancel(session.id());
            CompletableFuture<?> ignored =
                    reply.completeOnTimeout(MissingNode.getInstance(), CANCEL_SECONDS, TimeUnit.SECONDS);
        });
        JsonNode response = MissingNode.getInstance();
        try {
            response = connection.await(reply);
        } finally {
            meter.endTurn(response.path("usage"));
            printer.waiting(false);
            printer.aside(meter.event());
        }
        return new Turn(response.path("stopReason").asText(""), printer.endPassage());
    }
}
