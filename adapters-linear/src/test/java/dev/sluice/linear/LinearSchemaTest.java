package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.simulators.OfficialSchema;
import dev.sluice.simulators.Operation;
import dev.sluice.simulators.linear.Person;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinearSchemaTest extends OnLinear {
    @Test
    void everyOperationFitsTheOfficialSchema() {
        OfficialSchema schema = OfficialSchema.named("linear");
        String id = linear.add("A task", "Todo");
        linear.importIssues(60, "Todo").forEach(blocker -> linear.block(id, blocker));

        board.diagnose();
        Optional<String> cursor = everything().cursor();
        board.move(id, "Done");
        linear.setParent(linear.add("A part", "Todo"), id);
        IntStream.range(0, 30).forEach(n -> linear.comment(id, Person.MEMBER, "Comment " + n));
        IntStream.range(0, 60).forEach(n -> linear.edit(id, "A task", "Draft " + n));
        board.poll(cursor);
        board.readWhole(id);
        board.reply(id, board.discussion(id).get(0).id(), UUID.randomUUID(), "Hello");
        board.comment(id, UUID.randomUUID(), "Hello");
        board.link(id, pullRequest(1));
        board.defer(id);
        board.fileFollowUp(id, UUID.randomUUID(), "Title", "Body");
        builder(linear).build().poll(Optional.empty());
        linear.failField(linear.add("Unreadable", "Todo"), "title");
        everything();
        failure(() -> builder(linear).team("NONE").build().columns());
        failure(() -> builder(linear).label("none").build().diagnose());

        assertThat(linear.operations().stream().map(Operation::document).distinct())
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(Query.values())
                        .map(query -> query.document)
                        .toList());
        schema.assertAccepts(linear.operations());
    }
}
