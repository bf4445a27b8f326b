package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.simulators.linear.LinearSimulator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LinearSubIssuesTest extends OnLinear {
    private final String parent = linear.add("The parent", "Todo");

    @Test
    void everyWayOfGettingACardShowsHowFarEachChildIs() {
        List<String> children = children(5);
        linear.addTeam("OPS");
        linear.moveToTeam(children.get(0), "OPS");
        linear.move(children.get(1), "Done");
        linear.archive(children.get(1));
        linear.cancel(children.get(2));
        linear.unlabel(children.get(2), LinearSimulator.LABEL);
        linear.archive(children.get(3));
        linear.delete(children.get(4));

        assertThat(List.of(
                        read(parent),
                        everything().cards().get(0),
                        board.readWhole(parent).cards().get(0),
                        board.move(parent, "Backlog")))
                .allSatisfy(card -> assertThat(card.subIssues())
                        .containsExactly(
                                new Blocker(children.get(3), "ENG-5", Progress.CANCELED),
                                new Blocker(children.get(2), "ENG-4", Progress.CANCELED),
                                new Blocker(children.get(1), "ENG-3", Progress.COMPLETED),
                                new Blocker(children.get(0), "OPS-1", Progress.OPEN)));
    }

    @Test
    void noChildIsLostToPaging() {
        children(260);

        assertThat(read(parent).subIssues()).hasSize(260).doesNotHaveDuplicates();
    }

    @Test
    void theParentsOnAPageShareTheirRequests() {
        List<String> ids = linear.importIssues(80, "Todo");
        for (int i = 0; i < 40; i++) {
            linear.setParent(ids.get(i + 40), ids.get(i));
        }
        board.columns();

        assertThat(linear.requestsDuring(() -> assertThat(everything().cards())
                        .filteredOn(card -> card.subIssues().size() == 1)
                        .hasSize(40)))
                .hasSize(4);
    }

    @Test
    void aPollListsTheParentOfAChildThatIsAddedOrFinishes() {
        clock.advance(Duration.ofHours(1));
        String child = linear.add("The child", "Todo");
        linear.unlabel(child, LinearSimulator.LABEL);
        Optional<String> cursor = everything().cursor();

        linear.setParent(child, parent);
        Listing adopted = board.poll(cursor);
        linear.move(child, "Done");
        Listing finished = board.poll(adopted.cursor());

        assertThat(adopted.cards())
                .extracting(Card::id, Card::subIssues)
                .contains(tuple(parent, List.of(new Blocker(child, "ENG-2", Progress.OPEN))));
        assertThat(finished.cards())
                .extracting(Card::id, Card::subIssues)
                .contains(tuple(parent, List.of(new Blocker(child, "ENG-2", Progress.COMPLETED))));
        assertThat(linear.requestsDuring(() -> board.poll(finished.cursor()))).hasSize(1);
    }

    @Test
    void aChildThatLinearCannotShowMakesOnlyItsParentUnreadable() {
        linear.failField(children(1).get(0), "identifier");
        String other = linear.add("Another parent", "Todo");
        linear.setParent(linear.add("Its child", "Todo"), other);

        Listing listing = board.read(Set.of(parent, other));

        assertThat(listing.unreadable()).containsOnlyKeys(parent);
        assertThat(listing.cards())
                .singleElement()
                .satisfies(card -> assertThat(card.subIssues()).hasSize(1));
    }

    private List<String> children(int count) {
        List<String> children = linear.importIssues(count, "Todo");
        children.forEach(child -> linear.setParent(child, parent));
        return children;
    }
}
