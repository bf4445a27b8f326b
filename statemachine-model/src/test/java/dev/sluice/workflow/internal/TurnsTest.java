package dev.sluice.workflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Card;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.internal.Scheduler.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scheduler's one-at-a-time queues: vetting and merging. */
class TurnsTest {
    @Test
    void anOpenPullRequestOutranksAnotherProjectsFinishedTicketForTheSameCard() {
        Card card = entry(1, 0, Role.NONE).card();
        Entry finished = new Entry(1, card, Phase.FINISHED, false, false, false, Standing.PLAIN);
        Entry parked = new Entry(2, card, Phase.RELEASED, false, false, true, Standing.PLAIN);

        assertThat(Scheduler.deciding(Stream.of(finished, parked))).contains(parked);
    }

    private static Entry entry(int ticket, int priority, Role role) {
        return entry(ticket, priority, new Standing(role, Optional.empty()));
    }

    private static Entry entry(int ticket, int priority, Standing standing) {
        Card card = Card.builder()
                .id("id" + ticket)
                .key("T-" + ticket)
                .title("t")
                .column("c")
                .priority(priority)
                .build();
        Phase phase = switch (standing.role()) {
            case NONE, WANTS_VETTING -> Phase.QUEUED;
            case IN_VETTING -> Phase.WORKING;
            default -> Phase.AWAITING;
        };
        return new Entry(ticket, card, phase, true, phase == Phase.WORKING, false, standing);
    }

    private static Scheduler.Plan plan(int slots, Entry... entries) {
        Scheduler.Pool pool = new Scheduler.Pool(slots, Optional.empty(), List.of(entries));
        return Scheduler.plan(List.of(new Scheduler.BoardPools(List.of(pool), List.of())), 10);
    }

    @Test
    void oneItemIsVettedAtATimeWhileReworkTakesTheOtherSlots() {
        Scheduler.Plan plan =
                plan(5, entry(1, 2, Role.WANTS_VETTING), entry(2, 1, Role.WANTS_VETTING), entry(3, 4, Role.NONE));

        assertThat(plan.starts()).extracting(Entry::ticket).containsExactly(2L, 3L);
        assertThat(plan.waits()).containsEntry(1L, "T-2 to start first");
        assertThat(plan(5, entry(1, 1, Role.WANTS_VETTING), entry(2, 4, Role.IN_VETTING))
                        .starts())
                .isEmpty();
    }

    @Test
    void withNoFreeSlotAnItemIsCrowdedOutRatherThanBehindADispatch() {
        assertThat(plan(1, entry(1, 1, Role.WANTS_VETTING), entry(2, 1, Role.IN_VETTING))
                        .crowdedOut())
                .containsExactly(1L);
    }

    @Test
    void aDeferredItemSortsLastWhateverItsPriority() {
        Entry deferred = entry(1, 1, new Standing(Role.WANTS_VETTING, Optional.of(Instant.EPOCH)));

        assertThat(plan(2, deferred, entry(2, 0, Role.WANTS_VETTING)).starts())
                .extracting(Entry::ticket)
                .containsExactly(2L);
    }

    @Test
    void theMostUrgentPrWhoseGatesAreOpenMergesFirst() {
        Entry urgent = entry(1, 1, Role.WANTS_MERGE);
        Entry shut = new Entry(1, urgent.card(), urgent.phase(), false, false, true, urgent.standing());

        Scheduler.Merges merges = Scheduler.merges(
                List.of(shut, entry(2, 3, Role.WANTS_MERGE), entry(3, 2, Role.WANTS_MERGE)), Optional.empty());

        assertThat(merges.turn()).map(Entry::ticket).contains(3L);
        assertThat(merges.waits()).isEqualTo(Map.of(2L, "the merge of T-3"));
    }

    @ParameterizedTest
    @CsvSource({
        "MERGING, the merge of T-2",
        "DEPLOYING, the deploy of T-2",
        "DEPLOY_FAILED, a person to answer the failed deploy of T-2"
    })
    void mergesWaitForOtherTickets(Role role, String wait) {
        Scheduler.Merges merges =
                Scheduler.merges(List.of(entry(1, 1, Role.WANTS_MERGE), entry(2, 4, role)), Optional.empty());

        assertThat(merges.turn()).isEmpty();
        assertThat(merges.waits()).isEqualTo(Map.of(1L, wait));
    }

    @Test
    void theOneThatWasUpdatedKeepsItsTurnButHoldsNoDispatch() {
        Entry urgent = entry(1, 1, Role.WANTS_MERGE);
        Entry green = entry(2, 4, Role.KEEPS_TURN);
        Entry pending = new Entry(2, green.card(), green.phase(), false, false, true, green.standing());

        assertThat(Scheduler.merges(List.of(urgent, pending), Optional.empty()))
                .isEqualTo(new Scheduler.Merges(Optional.empty(), Map.of(1L, "the merge of T-2")));
        assertThat(Scheduler.merges(List.of(urgent, green), Optional.empty()).turn())
                .contains(green);
        assertThat(plan(2, entry(3, 1, Role.WANTS_VETTING), pending).starts()).hasSize(1);
    }

    @Test
    void aDispatchWaitsForAMergeThatIsUnderWay() {
        assertThat(plan(2, entry(1, 1, Role.WANTS_VETTING), entry(2, 4, Role.MERGING))
                        .waits())
                .containsEntry(1L, "the merge of T-2");
    }
}
