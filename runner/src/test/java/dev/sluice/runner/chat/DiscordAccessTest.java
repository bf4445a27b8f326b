package dev.sluice.runner.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Chat;
import dev.sluice.port.ServiceException;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.chat.DiscordServer;
import dev.sluice.simulators.chat.DiscordServer.Holder;
import dev.sluice.simulators.chat.DiscordServer.Kind;
import dev.sluice.simulators.chat.DiscordServer.Permission;
import dev.sluice.simulators.chat.DiscordSimulator;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each diagnosis is compared with what then happens to a message. */
class DiscordAccessTest {
    private final DiscordSimulator discord = new DiscordSimulator(Clock.systemUTC());
    private final DiscordServer server = discord.server();
    private final Chat chat =
            builder().operators(List.of(DiscordSimulator.OPERATOR)).build();

    @AfterEach
    void stopDiscord() {
        discord.close();
    }

    @Test
    void aChannelIsPublicIfEveryMemberOfACommunityCanSeeIt() {
        assertThat(chat.isPublic()).isFalse();

        server.makeCommunity();
        assertThat(chat.isPublic()).isTrue();
        server.makeChannel(Kind.THREAD);
        assertThat(chat.isPublic()).isTrue();

        server.deny(Holder.EVERYONE, Permission.VIEW_CHANNEL);
        server.allow(Holder.BOT, Permission.VIEW_CHANNEL);
        assertThat(chat.isPublic()).isFalse();
    }

    @Test
    void anyOfTheBotsRolesMayGrantSending() {
        server.revoke(Holder.EVERYONE, Permission.SEND_MESSAGES);
        server.grant(Holder.STRANGERS_ROLE, Permission.SEND_MESSAGES);
        assertMute("Allow it Send Messages there");
        assertThatThrownBy(builder().build()::diagnose).hasMessageContaining("Send Messages");

        server.grant(Holder.BOTS_OTHER_ROLE, Permission.SEND_MESSAGES);
        assertHeard();
    }

    @Test
    void eachRankOfOverwritesOutranksTheOneBefore() {
        server.grant(Holder.BOTS_ROLE, Permission.SEND_MESSAGES);
        server.deny(Holder.EVERYONE, Permission.SEND_MESSAGES);
        server.allow(Holder.STRANGERS_ROLE, Permission.SEND_MESSAGES);
        assertMute("Send Messages");

        server.allow(Holder.BOTS_ROLE, Permission.SEND_MESSAGES);
        server.deny(Holder.BOTS_OTHER_ROLE, Permission.SEND_MESSAGES);
        assertHeard();

        server.deny(Holder.BOT, Permission.SEND_MESSAGES);
        assertMute("Send Messages");

        server.grant(Holder.BOTS_ROLE, Permission.ADMINISTRATOR);
        assertHeard();
    }

    @Test
    void aThreadHasItsParentsOverwritesAndAPermissionOfItsOwn() {
        server.makeChannel(Kind.THREAD);
        server.deny(Holder.BOT, Permission.SEND_MESSAGES);
        assertHeard();

        server.deny(Holder.BOT, Permission.SEND_MESSAGES_IN_THREADS);
        assertMute("Send Messages in Threads");
    }

    @Test
    void aLockedThreadIsForModerators() {
        server.makeChannel(Kind.LOCKED_THREAD);
        assertMute("Unlock");

        server.grant(Holder.BOTS_ROLE, Permission.MANAGE_THREADS);
        assertHeard();
    }

    @Test
    void aTimeoutCountsUntilItEnds() {
        server.timeOutBot(Instant.now().plus(Duration.ofDays(1)));
        assertMute("timeout");

        server.timeOutBot(Instant.now().minus(Duration.ofDays(1)));
        assertHeard();
    }

    @Test
    void aForumOrAHiddenChannelIsNoPlaceToPost() {
        server.makeChannel(Kind.FORUM);
        assertMute("text channel");

        server.makeChannel(Kind.TEXT);
        server.deny(Holder.EVERYONE, Permission.VIEW_CHANNEL);
        assertMute("View Channel");
    }

    @Test
    void whatWouldHideRepliesIsFoundBeforeThereAreAny() {
        server.deny(Holder.BOTS_ROLE, Permission.READ_MESSAGE_HISTORY);
        assertThat(chat.diagnose()).singleElement().asString().contains("Read Message History");

        server.allow(Holder.BOT, Permission.READ_MESSAGE_HISTORY);
        server.makeChannel(Kind.VOICE);
        server.deny(Holder.BOT, Permission.CONNECT);
        assertThat(chat.diagnose()).singleElement().asString().contains("Connect");
    }

    private void assertMute(String advice) {
        assertThat(discord.requestsDuring(() -> assertThatThrownBy(chat::diagnose)
                        .isInstanceOf(ServiceException.class)
                        .hasMessageContaining(advice)))
                .noneMatch(Request::isWrite);
        assertThatThrownBy(() -> chat.send("Hello")).isInstanceOf(ServiceException.class);
    }

    private void assertHeard() {
        int before = discord.posts().size();
        assertThat(chat.diagnose()).isEmpty();
        chat.send("Hello");
        assertThat(discord.posts()).hasSize(before + 1);
    }

    private DiscordChat.Builder builder() {
        return DiscordChat.builder()
                .token(DiscordSimulator.TOKEN)
                .channel(DiscordSimulator.CHANNEL)
                .endpoint(discord.address());
    }
}
