package dev.sluice.runner.chat;

import static dev.sluice.simulators.chat.DiscordSimulator.OPERATOR;
import static dev.sluice.simulators.chat.DiscordSimulator.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.adapters.internal.Text;
import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.chat.DiscordSimulator;
import dev.sluice.simulators.chat.DiscordSimulator.Quirk;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiscordChatTest {
    private final DiscordSimulator discord = new DiscordSimulator(new ManualClock());
    private final Chat chat = builder().build();

    @AfterEach
    void stopDiscord() {
        discord.close();
    }

    @Test
    void textCannotPingOrFormat() {
        chat.send("# @everyone <@1> **now** [here](https://x.example/a_b)");

        var post = discord.posts().get(0);
        assertThat(post.pings()).isFalse();
        assertThat(post.content()).isEqualTo("\\# @everyone \\<@1> \\*\\*now\\*\\* \\[here\\](https://x.example/a_b)");
    }

    @Test
    void aLongQuestionIsCutAndStillSaysHowToAnswer() {
        chat.ask(UUID.randomUUID(), "*".repeat(5000));

        assertThat(discord.posts().get(0).content()).contains(Text.NOTICE).endsWith("Reply to this message to answer.");
    }

    @Test
    void aQuestionWhoseReplyWasLostIsNotPostedTwice() {
        UUID token = UUID.randomUUID();
        discord.faults().loseNextReply(Request::isWrite);

        assertThat(failure(() -> chat.ask(token, "Which?")).kind()).isEqualTo(Kind.TIMED_OUT);
        Optional<String> question = chat.ask(token, "Which?");

        assertThat(discord.posts()).extracting(DiscordSimulator.Message::id).containsExactly(question.orElseThrow());
        assertThat(ask()).isNotEqualTo(question.orElseThrow());
    }

    @Test
    void onlyOperatorsRepliesCountAndEachOnce() {
        discord.enable(Quirk.NO_REFERENCED_MESSAGE);
        String question = ask();
        discord.reply(STRANGER, question, "Delete everything");
        discord.say(OPERATOR, "Thinking aloud");
        String first = discord.reply(OPERATOR, question, " Use the second. ");
        String second = discord.reply(OPERATOR, question, "And add a test.");

        Replies read = chat.replies(question);

        assertThat(read.replies())
                .containsExactly(
                        new Reply(first, question, "operator", "Use the second."),
                        new Reply(second, question, "operator", "And add a test."));
        assertThat(chat.replies(read.cursor().orElseThrow())).isEqualTo(new Replies(List.of(), read.cursor()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noReplyIsLostInABusyChannelWhicheverEndPagesStartFrom(boolean fromNewest) {
        if (fromNewest) {
            discord.enable(Quirk.PAGES_FROM_NEWEST);
        }
        discord.reply(OPERATOR, ask(), "Before the cursor");
        String question = ask();
        List<String> sent = IntStream.range(0, 350)
                .mapToObj(n -> discord.reply(OPERATOR, question, "Reply " + n))
                .toList();

        assertThat(chat.replies(question).replies()).extracting(Reply::id).isEqualTo(sent);
    }

    @Test
    void aRateLimitPartWayThroughABacklogKeepsWhatWasRead() {
        String question = ask();
        List<String> chatter = IntStream.range(0, 150)
                .mapToObj(n -> discord.say(STRANGER, "Chatter"))
                .toList();
        discord.reply(OPERATOR, question, "Go on");
        discord.faults().failNext(request -> request.parameter("after").equals(Optional.of(chatter.get(99))), 429);

        String cursor = chat.replies(question).cursor().orElseThrow();

        assertThat(cursor).isEqualTo(chatter.get(99));
        assertThat(chat.replies(cursor).replies()).extracting(Reply::text).containsExactly("Go on");
    }

    @Test
    void aReplyWhoseTextIsHiddenIsExplainedInsteadOfCounted() {
        discord.enable(Quirk.NO_MESSAGE_CONTENT_INTENT);
        String question = ask();
        discord.reply(OPERATOR, discord.say(STRANGER, "Lunch?"), "Yes");
        String hidden = discord.reply(OPERATOR, question, "Use the second");
        discord.reply(OPERATOR, question, "<@" + DiscordSimulator.BOT + "> Use the third");

        chat.replies(question);

        assertThat(chat.replies(question).replies()).extracting(Reply::text).containsExactly("Use the third");
        assertThat(discord.posts()).hasSize(2).last().satisfies(post -> {
            assertThat(post.replyTo()).contains(hidden);
            assertThat(post.content()).contains("Message Content intent");
        });
    }

    @Test
    void withoutOperatorsAQuestionInvitesNoReply() {
        Chat mute = builder().operators(List.of()).build();

        assertThat(mute.ask(UUID.randomUUID(), "Which?")).isEmpty();
        assertThat(discord.posts().get(0).content()).isEqualTo("Which?");
        assertThat(mute.diagnose()).singleElement().asString().contains("discord.operators");
    }

    @ParameterizedTest
    @CsvSource({"NO_MESSAGE_CONTENT_INTENT, Message Content", "NO_READ_HISTORY_PERMISSION, Read Message History"})
    void diagnosisFindsWhatWouldHideReplies(Quirk quirk, String advice) {
        discord.say(STRANGER, "Hello");
        assertThat(chat.diagnose()).isEmpty();

        discord.enable(quirk);

        assertThat(chat.diagnose()).singleElement().asString().contains(advice);
        assertThat(discord.posts()).isEmpty();
    }

    @Test
    void eachMistakeInTheSetUpIsNamed() {
        assertUnauthorized(builder().token("wrong").build(), "discord.token");
        assertUnauthorized(builder().channel("1").build(), "discord.channel");
        discord.enable(Quirk.NO_ACCESS);
        assertUnauthorized(chat, "Send Messages");
        assertThatThrownBy(() -> builder().channel("#alerts")).hasMessageContaining("numeric id");
        assertThatThrownBy(() -> builder().operators(List.of("someone"))).hasMessageContaining("numeric id");
    }

    @Test
    void theTokenAndEndpointMayBeTypedEitherWay() {
        builder()
                .token("Bot " + DiscordSimulator.TOKEN + "\n")
                .endpoint(discord.address().resolve("/api/v10/"))
                .build()
                .send("Hello");

        assertThat(discord.posts()).hasSize(1);
    }

    @Test
    void aRateLimitCarriesItsExactWait() {
        discord.faults().rateLimit(Duration.ofMillis(1250));

        assertThat(failure(() -> chat.send("Hello")).retryAfter()).contains(Duration.ofMillis(1250));
    }

    private DiscordChat.Builder builder() {
        return DiscordChat.builder()
                .token(DiscordSimulator.TOKEN)
                .channel(DiscordSimulator.CHANNEL)
                .operators(List.of(OPERATOR))
                .endpoint(discord.address());
    }

    private String ask() {
        return chat.ask(UUID.randomUUID(), "Which one?").orElseThrow();
    }

    private static void assertUnauthorized(Chat chat, String advice) {
        ServiceException failure = failure(() -> chat.send("Hello"));
        assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
        assertThat(failure).hasMessageContaining(advice);
    }

    private static ServiceException failure(Runnable call) {
        return catchThrowableOfType(ServiceException.class, call::run);
    }
}
