package dev.sluice.runner.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.adapters.internal.Text;
import dev.sluice.port.Chat;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.chat.SlackSimulator;
import java.net.URI;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlackChatTest {
    private final SlackSimulator slack = new SlackSimulator(new ManualClock());
    private final Chat chat = SlackChat.of(slack.webhook());

    @AfterEach
    void stopSlack() {
        slack.close();
    }

    @Test
    void textCannotMentionOrLink() {
        chat.send("<!channel> R&D <https://x.example|here>");

        assertThat(slack.messages()).containsExactly("&lt;!channel&gt; R&amp;D &lt;https://x.example|here&gt;");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void longTextIsCutBetweenEntities(int shift) {
        chat.send("x".repeat(shift) + "&".repeat(3000));

        assertThat(slack.messages().get(0)).hasSizeLessThan(4000).endsWith("&amp;" + Text.NOTICE);
    }

    @Test
    void aQuestionIsPostedButTakesNoReply() {
        assertThat(chat.ask(UUID.randomUUID(), "Which one?")).isEmpty();
        assertThat(slack.messages()).containsExactly("Which one?");
    }

    @Test
    void aRateLimitCarriesItsWait() {
        slack.faults().rateLimit(Duration.ofSeconds(3));

        assertThat(failure(() -> chat.send("Hello")).retryAfter()).contains(Duration.ofSeconds(3));
    }

    @Test
    void anArchivedChannelHoldsAlertsRatherThanDroppingThem() {
        slack.archiveChannel();

        ServiceException failure = failure(() -> chat.send("Hello"));

        assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
        assertThat(failure).hasMessageContainingAll("slack.webhook", "channel_is_archived");
    }

    @Test
    void diagnosisTellsALiveWebhookFromADeadOneAndPostsNothing() {
        assertThat(chat.diagnose()).isEmpty();
        assertThat(failure(SlackChat.of(slack.address().resolve("/services/old"))::diagnose))
                .hasMessageContaining("no_service");
        assertThat(slack.messages()).isEmpty();
    }

    @Test
    void theWebhookUrlReachesNoMessage() {
        var page = dev.sluice.simulators.Response.text(
                500, "Cannot POST " + slack.webhook().getPath());
        slack.faults().answerNext(Request::isWrite, page);

        assertThat(failure(() -> chat.send("Hello"))).hasMessageNotContaining("simulated-secret");
        assertThat(chat.quota().orElseThrow()).doesNotContain("simulated-secret");
        assertThatThrownBy(() -> SlackChat.of(URI.create("simulated-secret")))
                .hasMessageNotContaining("simulated-secret");
    }

    private static ServiceException failure(Runnable call) {
        return catchThrowableOfType(ServiceException.class, call::run);
    }
}
