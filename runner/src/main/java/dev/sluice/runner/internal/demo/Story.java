package dev.sluice.runner.internal.demo;

import dev.sluice.Sluice;
import dev.sluice.port.Card;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.WorkflowType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Plays the person in the demo: adds cards, drags one, answers and merges. The engine does all the rest. */
public final class Story {
    private static final String PROJECT = "demo";
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    private final Sluice sluice;
    private final LocalBoard board;
    private final Consumer<String> narrator;
    private final CountDownLatch stop;

    /** The story ends early once {@code stop} opens. */
    public Story(Sluice sluice, Consumer<String> narrator, CountDownLatch stop) {
        this.sluice = sluice;
        this.board = sluice.localBoard(PROJECT);
        this.narrator = narrator;
        this.stop = stop;
    }

    /** Starts the engine, and returns with it still running once the sample tickets have come to rest. */
    public void play(WorkflowType workflow) throws InterruptedException {
        play(workflow, sluice::start);
    }

    /** The same on an engine that is running, with further tickets that are left for the visitor. */
    public void playToVisitor(WorkflowType workflow) throws InterruptedException {
        play(workflow, () -> addVisitorsCards(workflow));
    }

    private void play(WorkflowType workflow, Runnable onceAdded) throws InterruptedException {
        switch (workflow) {
            case PIPELINE -> pipeline(onceAdded);
            case LIFECYCLE -> lifecycle(onceAdded);
        }
    }

    private void addVisitorsCards(WorkflowType workflow) {
        boolean pipeline = workflow == WorkflowType.PIPELINE;
        add(
                CardEdit.builder()
                        .title("Take discount codes at checkout")
                        .body("A code takes a **share** or a **fixed amount** off the goods, and may expire. "
                                + "It never applies to shipping.")
                        .priority(2)
                        .build(),
                "open it to read its change and its reviews" + (pipeline ? ", and merge it" : ""));
        add(
                CardEdit.titled(pipeline ? "Upgrade the payment client" : "Offer gift wrapping"),
                pipeline ? "its job will fail, for you to retry" : "its question is for you to answer");
        add(
                CardEdit.builder()
                        .title("Add a dark theme")
                        .column("Backlog")
                        .priority(4)
                        .build(),
                "it waits for you to move it");
    }

    private void pipeline(Runnable onceAdded) throws InterruptedException {
        String greeting = add(CardEdit.titled("Add a greeting"), "its first review will fail");
        String farewell = add(CardEdit.titled("Add a farewell"), "its first job will lose the network, and be retried");
        String usage = add(
                CardEdit.builder()
                        .title("Document the greeting")
                        .blockedBy(List.of(greeting))
                        .build(),
                "it depends on " + greeting);
        onceAdded.run();

        await(greeting, "pr_open", "In Review");
        await(farewell, "pr_open", "In Review");
        narrator.accept("Someone drags " + farewell
                + " back to Todo, though its pull request is open. Sluice corrects the drift.");
        board.move(farewell, "Todo");
        await(farewell, "pr_open", "In Review");
        merge(farewell, "");
        merge(greeting, ", which unblocks " + usage);
        await(usage, "pr_open", "In Review");
        merge(usage, "");
    }

    private void lifecycle(Runnable onceAdded) throws InterruptedException {
        String greeting = add(CardEdit.titled("Add a greeting"), "it will go all the way to a verified Done");
        String farewell = add(CardEdit.titled("Add a farewell"), "it will be deferred once");
        String catalogue = add(CardEdit.titled("Import the catalogue"), "it will be too large for the merge gate");
        String prices = add(CardEdit.titled("Show prices"), "its plan will need an answer from a person");
        onceAdded.run();

        await(prices, "needs_human", "Needs Human");
        narrator.accept("A person answers: sluice reply " + prices + " \"Use euros\"");
        sluice.reply(PROJECT, prices, "Use euros");
        for (String key : List.of(greeting, farewell, prices)) {
            await(key, "done", "Done");
        }
        await(catalogue, "needs_human", "Needs Human");
        narrator.accept(catalogue + " stays held at its gate, unmerged, until a person decides.");
    }

    private String add(CardEdit edit, String fate) {
        Card card = board.add(edit);
        narrator.accept("Added " + card.key() + ", \"" + card.title() + "\": " + fate + ".");
        return card.key();
    }

    private void merge(String key, String consequence) throws InterruptedException {
        narrator.accept("A person runs `sluice merge " + key + "`" + consequence + ".");
        sluice.localForge(PROJECT)
                .merge(sluice.status(PROJECT, key).pullRequest().orElseThrow().number());
        await(key, "merged", "Done");
    }

    private void await(String key, String state, String column) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            Optional<TicketStatus> ticket =
                    sluice.status().stream().filter(it -> it.key().equals(key)).findFirst();
            if (ticket.filter(it -> it.state().equals(state)).isPresent()
                    && board.card(key).column().equals(column)) {
                return;
            }
            if (Instant.now().isAfter(deadline)
                    || ticket.filter(it -> it.state().equals("failed")).isPresent()) {
                throw new SluiceException("the demo expected " + key + " to reach " + state + ", but it is "
                        + ticket.map(it -> it.state() + ", waiting for "
                                        + it.waitingFor().orElse("nothing"))
                                .orElse("untracked"));
            }
            if (stop.await(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new SluiceException("it was stopped");
            }
        }
    }
}
