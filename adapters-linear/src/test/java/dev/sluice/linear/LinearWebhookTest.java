package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Board;
import dev.sluice.port.Webhook;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.simulators.linear.Person;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinearWebhookTest extends OnLinear {
    private final Board hooked =
            builder(linear).webhookSecret(LinearSimulator.WEBHOOK_SECRET).build();
    private final Webhook webhook = hooked.webhook().orElseThrow();
    private final String id = linear.add("A task", "Todo");

    @Test
    void withoutASecretThereIsNoWebhook() {
        assertThat(board.webhook()).isEmpty();
    }

    @Test
    void anOrdinaryChangeIsLeftToThePollAndMayBeRepeated() {
        linear.move(id, "Done");
        Delivery delivery = latest();

        assertThat(verify(delivery)).contains(Set.of());
        assertThat(verify(delivery)).contains(Set.of());
        assertThat(linear.requestCount()).isZero();
    }

    @Test
    void aChangeThatAPollMayMissNamesItsIssue() {
        linear.addTeam("OPS");
        List<Runnable> changes = List.of(
                () -> linear.moveToTeam(id, "OPS"),
                () -> linear.archive(id),
                () -> linear.trash(id),
                () -> linear.delete(id));

        for (Runnable change : changes) {
            change.run();
            assertThat(verify(latest())).contains(Set.of(id));
        }
    }

    @Test
    void anotherTeamsIssueIsRelevantOnlyAsItLeavesOrJoins() {
        hooked.columns();
        linear.addTeam("OPS");

        linear.moveToTeam(id, "OPS");
        assertThat(isRelevant(latest())).isTrue();

        linear.move(id, "Done");
        Delivery elsewhere = latest();
        assertThat(verify(elsewhere)).isPresent();
        assertThat(isRelevant(elsewhere)).isFalse();

        linear.moveToTeam(id, LinearSimulator.TEAM);
        assertThat(isRelevant(latest())).isTrue();
    }

    @Test
    void aCommentWakesTheBoardUnlessItIsOnAnotherTeamsIssue() {
        hooked.columns();
        linear.addTeam("OPS");

        linear.comment(id, Person.MEMBER, "Here");
        Delivery here = latest();
        assertThat(here.headers()).containsEntry("linear-event", "Comment");
        assertThat(verify(here)).contains(Set.of());
        assertThat(isRelevant(here)).isTrue();

        linear.moveToTeam(id, "OPS");
        linear.comment(id, Person.MEMBER, "Elsewhere");
        assertThat(isRelevant(latest())).isFalse();
    }

    @Test
    void aDeliveryMustBeSignedAsItArrived() {
        Delivery real = latest();

        assertThat(verify(new Delivery(real.headers(), real.body() + " "))).isEmpty();
        assertThat(verify(new Delivery(Map.of(), real.body()))).isEmpty();
        assertThat(verify(signed("another secret", real.body()))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"60, true", "61, false", "-60, true", "-61, false"})
    void aDeliveryIsGoodForAMinuteEitherWay(int secondsOld, boolean accepted) {
        Delivery delivery = latest();
        clock.advance(Duration.ofSeconds(secondsOld));

        assertThat(verify(delivery).isPresent()).isEqualTo(accepted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not JSON", "[]", "{}"})
    void aSignedBodyWithoutATimestampIsRefused(String body) {
        assertThat(verify(signed(LinearSimulator.WEBHOOK_SECRET, body))).isEmpty();
    }

    private Delivery latest() {
        List<Delivery> deliveries = linear.takeDeliveries();
        return deliveries.get(deliveries.size() - 1);
    }

    private Optional<Set<String>> verify(Delivery delivery) {
        return webhook.verify(delivery.headers(), delivery.bytes());
    }

    private boolean isRelevant(Delivery delivery) {
        return webhook.isRelevant(delivery.headers(), delivery.bytes());
    }

    private static Delivery signed(String secret, String body) {
        return new Delivery(Map.of("linear-signature", Delivery.sign(secret, body)), body);
    }
}
