package dev.sluice.workflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.workflow.Command;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommentOrderTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "/sluice reply Use Postgres.\nNot `sqlite`.",
                "\ufeff /Sluice  REPLY: Use Postgres.\r\nNot `sqlite`.\r\n",
                "/sluice reply\r\n\r\nUse Postgres.\r\nNot `sqlite`.",
                "`/sluice reply` Use Postgres.\nNot `sqlite`.",
                "`/sluice reply Use Postgres.`\nNot `sqlite`.",
                "\\/sluice\u00a0reply\u00a0Use Postgres.\nNot `sqlite`.",
                "> Which one?\n> - `/sluice retry` repeats it.\n\n/sluice reply Use Postgres.\nNot `sqlite`."
            })
    void aReplyIsReadAsPeopleTypeIt(String comment) {
        assertThat(CommentOrder.parse(comment))
                .contains(new CommentOrder(Optional.of(Command.REPLY), "Use Postgres.\nNot `sqlite`."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/sluice stop", "`/sluice stop`", "/sluice stop.", "/SLUICE Stop!\n\nWrong ticket."})
    void anOrderWithoutWordsIsReadAsPeopleTypeIt(String comment) {
        assertThat(CommentOrder.parse(comment)).contains(new CommentOrder(Optional.of(Command.STOP), ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "I approve",
                "Should I /sluice stop this?",
                "Try this:\n/sluice retry",
                "> /sluice approve",
                "```\n/sluice approve\n```",
                "`/sluice approve` would let it through, right?",
                "`/sluice approve` or `/sluice stop`",
                "`/sluice` is how you talk to it",
                "/sluice/config is the folder",
                "/sluice.yaml has it",
                "/sluices stop"
            })
    void talkOfACommandGivesNone(String comment) {
        assertThat(CommentOrder.parse(comment)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/sluice", "/sluice help", "/sluice aprove", "/sluice stopped working", "/sluice stop-gap"})
    void anUnknownCommandIsStillAddressedToSluice(String comment) {
        assertThat(CommentOrder.parse(comment).orElseThrow().command()).isEmpty();
    }

    @Test
    void anApprovalKeepsTheCommitThatItNames() {
        assertThat(CommentOrder.parse("/sluice approve `0123abc`.\nThanks"))
                .contains(new CommentOrder(Optional.of(Command.APPROVE), "0123abc"));
    }
}
