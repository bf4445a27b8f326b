package dev.sluice.services;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.simulators.Delivery;
import dev.sluice.testing.Rig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The clock stands still in these, unless a test moves it, so nothing but a webhook makes the engine look. */
class WebhooksTest extends OnServices {
    @Test
    void aWebhookItsRepeatAndAPollStartOneRun() {
        startAndAwait(add("Backlog"), "paused");
        linear.takeDeliveries();
        String key = add("Todo");
        List<Delivery> deliveries = linear.takeDeliveries();

        deliver("linear", deliveries);
        rig.clock.advance(POLL);
        deliver("linear", deliveries);
        awaitState(key, "pr_open");
        deliver("linear", deliveries);
        deliver("linear", linear.takeDeliveries());
        rig.sluice().stop();
        rig.settle();

        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, REVIEW);
        assertThat(github.pulls().all()).hasSize(1);
    }

    @Test
    void aMergeWebhookFinishesTheTicketAndDispatchesItsDependentOnTheMergedCode() {
        String blocker = add("Todo");
        String dependent = add("Todo");
        linear.block(dependent, blocker);
        startAndAwait(blocker, "pr_open");
        assertThat(rig.agent.stages(dependent)).isEmpty();

        github.pulls().merge(pullRequest(blocker));
        deliver("github", github.deliveries());
        awaitState(dependent, "pr_open");

        assertThat(rig.state(blocker)).isEqualTo("merged");
        assertThat(linear.column(blocker)).isEqualTo("Done");
        assertThat(github.git().files("agent/eng-2")).contains(blocker + ".txt");
    }

    @Test
    void aWebhookReportsADeletionThatNoPollShows() {
        String key = add("Todo");
        linear.block(key, add("Triage"));
        startAndAwait(key, "pending");

        linear.delete(key);
        deliver("linear", linear.takeDeliveries());

        awaitState(key, "paused");
        assertThat(rig.status(key).dropped().orElseThrow()).contains("deleted");
    }

    @Test
    void aFloodOfWebhooksCostsFewRequestsAndItsLastChangeIsStillSeen() {
        String key = add("Backlog");
        String busy = add("Triage");
        startAndAwait(key, "paused");
        int before = linear.requestCount();

        for (int edit = 1; edit <= 30; edit++) {
            linear.edit(busy, "Edit " + edit, "");
            deliver("linear", linear.takeDeliveries());
            int polls = Math.min(edit, 5);
            Rig.until(() -> linear.requestCount() >= before + polls);
        }
        await().during(Duration.ofMillis(500)).until(() -> linear.requestCount() == before + 5);

        linear.move(key, "Todo");
        deliver("linear", linear.takeDeliveries());
        rig.clock.advance(Duration.ofSeconds(10));
        awaitState(key, "pr_open");
    }

    @Test
    void webhooksThatStartWorkNeverWait() {
        startAndAwait(add("Backlog"), "paused");

        for (int ticket = 0; ticket < 8; ticket++) {
            String key = add("Todo");
            deliver("linear", linear.takeDeliveries());
            awaitState(key, "pr_open");
        }

        assertThat(github.pulls().all()).hasSize(8);
    }

    @Test
    void aForgedStaleOrMisroutedDeliveryIsRefused() {
        add("Todo");
        Delivery real = linear.takeDeliveries().get(0);
        Delivery forged = new Delivery(real.headers(), real.body().replace("A task", "Another"));

        assertThat(rig.sluice().receiveWebhook("linear", forged.headers(), forged.bytes()))
                .isFalse();
        assertThat(rig.sluice().receiveWebhook("github", real.headers(), real.bytes()))
                .isFalse();
        rig.clock.advance(Duration.ofSeconds(61));
        assertThat(rig.sluice().receiveWebhook("linear", real.headers(), real.bytes()))
                .isFalse();
    }

    @Test
    void aDisabledProjectVouchesForNoDelivery() {
        add("Todo");
        Delivery real = linear.takeDeliveries().get(0);
        deliver("linear", List.of(real));

        rig.restart(project -> project.enabled(false));

        assertThat(rig.sluice().receiveWebhook("linear", real.headers(), real.bytes()))
                .isFalse();
    }

    private void startAndAwait(String key, String state) {
        rig.sluice().start();
        awaitState(key, state);
    }

    private void awaitState(String key, String state) {
        Rig.until(() -> rig.sluice().status().stream()
                .anyMatch(ticket -> ticket.key().equals(key) && ticket.state().equals(state)));
    }

    private void deliver(String service, List<Delivery> deliveries) {
        assertThat(deliveries)
                .isNotEmpty()
                .allMatch(delivery -> rig.sluice().receiveWebhook(service, delivery.headers(), delivery.bytes()));
    }
}
