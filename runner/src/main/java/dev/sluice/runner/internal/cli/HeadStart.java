package dev.sluice.runner.internal.cli;

import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.port.Card;
import dev.sluice.runner.internal.store.Jooq;
import dev.sluice.runner.internal.store.Json;

/** Starts the store's libraries on other cores, while a command reads its configuration and builds its machines. */
final class HeadStart {
    private HeadStart() {}

    static void begin() {
        inBackground(Jooq::prepare);
        inBackground(() -> {
            Json.prepareToRead(Card.class);
            // Every workflow's facts are mostly of the same parts.
            Json.prepareToRead(PipelineFacts.class);
        });
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "sluice-head-start");
        thread.setDaemon(true);
        thread.start();
    }
}
