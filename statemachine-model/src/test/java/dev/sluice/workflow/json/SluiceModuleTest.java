package dev.sluice.workflow.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.jqwik.Walk;
import dev.sluice.fsm.json.SnapshotJson;
import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.Proposal;
import dev.sluice.port.Stage;
import dev.sluice.port.StrangersEdit;
import dev.sluice.verify.TicketArbitraries;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SluiceModuleTest {
    private static final ObjectMapper PLAIN = new ObjectMapper().registerModule(new SluiceModule());
    private static final ObjectMapper ISO = PLAIN.copy().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
    private static final SnapshotJson<Status, PipelineFacts> PIPELINE =
            SnapshotJson.of(Pipeline.machine(), PipelineFacts.class).with(new SluiceModule());
    private static final SnapshotJson<Step, LifecycleFacts> LIFECYCLE =
            SnapshotJson.of(Lifecycle.machine(), LifecycleFacts.class).with(new SluiceModule());
    private static final Instant AT = Instant.parse("2030-01-07T12:00:00.123456789Z");
    private static final Effect.MoveCard MOVE = new Effect.MoveCard(1, Column.DONE, List.of(Column.TODO));

    @Provide
    Arbitrary<Walk<Status, PipelineFacts, Event, Effect>> pipeline() {
        return TicketArbitraries.pipelineWalks(Policy.defaults());
    }

    @Provide
    Arbitrary<Walk<Step, LifecycleFacts, Event, Effect>> lifecycle() {
        return TicketArbitraries.lifecycleWalks(
                Policy.builder().watchDeploys(true).build());
    }

    @Property(seed = "1", tries = 60)
    void allOfAPipelinesHistoryComesBack(@ForAll("pipeline") Walk<Status, PipelineFacts, Event, Effect> walk)
            throws JsonProcessingException {
        assertComesBack(walk, PipelineFacts.class, PIPELINE);
    }

    @Property(seed = "1", tries = 60)
    void allOfALifecyclesHistoryComesBack(@ForAll("lifecycle") Walk<Step, LifecycleFacts, Event, Effect> walk)
            throws JsonProcessingException {
        assertComesBack(walk, LifecycleFacts.class, LIFECYCLE);
    }

    @Test
    void thePortsValuesAndAPolicyComeBack() throws JsonProcessingException {
        Card card = Card.builder()
                .id("1")
                .key("ENG-1")
                .title("Café \"☕\"")
                .column("Todo")
                .position(0.1)
                .movedAt(AT)
                .strangersEdit(new StrangersEdit(AT, "someone", 2))
                .addBlockers(new Blocker("2", "ENG-2", Progress.OPEN))
                .build();

        assertComesBack(
                Listing.builder().addCards(card).putUnreadable("3", "no title").build(), Listing.class);
        assertComesBack(
                Proposal.builder()
                        .branch("b")
                        .base("main")
                        .title("t")
                        .body("")
                        .updates(7)
                        .build(),
                Proposal.class);
        assertComesBack(
                Assignment.builder()
                        .stage(Stage.DEVELOP)
                        .ticket("ENG-1")
                        .prompt("p")
                        .worktree(Path.of("work").toAbsolutePath())
                        .log(Path.of("log").toAbsolutePath())
                        .remainingUsd(1.5)
                        .build(),
                Assignment.class);
        assertComesBack(Policy.defaults(), Policy.class);
        assertComesBack(
                Policy.builder()
                        .requiredChecks(List.of())
                        .budget(Budget.builder().usdPerDay(2.5).build())
                        .build(),
                Policy.class);
    }

    @Test
    void aValueIsWrittenInTheOrderOfItsNamesWithoutWhatIsAbsentAndItsMoveHasNoName() throws JsonProcessingException {
        CardSync card =
                CardSync.builder().move(MOVE).putLateWrites(Column.TODO, AT).build();

        assertThat(ISO.writeValueAsString(card)).isEqualTo("""
                {"blind":false,"column":"UNMAPPED","lateWrites":{"TODO":"2030-01-07T12:00:00.123456789Z"},\
                "move":{"number":1,"to":"DONE","from":["TODO"]},"moves":0,"repeatedWrites":[],"settledMark":0,\
                "stuck":false,"unread":false}""");
        assertComesBack(card, CardSync.class);
    }

    record Entry(Event event, List<Effect> effects, Optional<Effect> next, Effect.MoveCard move) {}

    @Test
    void eventsAndEffectsComeBackInsideAHostsRecord() throws JsonProcessingException {
        assertComesBack(
                new Entry(
                        new Event.Pulse(AT),
                        List.of(MOVE, new Effect.ConfirmCard()),
                        Optional.of(new Effect.CloseIssue()),
                        MOVE),
                Entry.class);
    }

    @Test
    void withoutTheModuleASnapshotIsRefusedRatherThanWrittenEmpty() {
        SnapshotJson<Status, PipelineFacts> json = SnapshotJson.of(Pipeline.machine(), PipelineFacts.class);

        assertThatThrownBy(() -> json.write(new Snapshot<>(Status.PENDING, PipelineFacts.initial())))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("PipelineFacts, for which Jackson needs annotations or a module");
    }

    record Box<T>(T held) {}

    @Test
    void anEffectKeepsItsNameWhereErasureHidesItsType() throws JsonProcessingException {
        List<Effect> effects = List.of(new Effect.ConfirmCard(), new Effect.StopJob(2));
        Map<String, Box<Effect>> boxes = Map.of("a", new Box<>(MOVE));

        String list = ISO.writeValueAsString(effects);

        assertThat(list).isEqualTo("[{\"confirm_card\":{}},{\"stop_job\":{\"job\":2}}]");
        assertThat(ISO.readValue(list, new TypeReference<List<Effect>>() {})).isEqualTo(effects);
        assertThat(ISO.readValue(ISO.writeValueAsString(boxes), new TypeReference<Map<String, Box<Effect>>>() {}))
                .isEqualTo(boxes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dance", "stop_job"})
    void aNameThatIsNoEventsIsRefused(String name) {
        assertThatThrownBy(() -> ISO.readValue("{\"" + name + "\":{}}", Event.class))
                .hasMessageContaining("'" + name + "'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mood", "from", "addFindings", "initBits"})
    void nothingButAnAttributeIsRead(String name) {
        assertThatThrownBy(() -> ISO.readValue("{\"" + name + "\":{}}", PipelineFacts.class))
                .hasMessageStartingWith("Unrecognized field \"" + name + "\"");
    }

    @Test
    void aValueThatItsBuilderRefusesIsRefused() {
        assertThatThrownBy(() -> ISO.readValue("{}", Answer.class))
                .hasMessageContaining("either a verdict or a failure");
        assertThatThrownBy(() -> ISO.readValue("{\"id\":\"1\",\"key\":\"K\",\"column\":\"Todo\"}", Card.class))
                .hasMessageContaining("[title]");
    }

    private static <S extends Enum<S>, F> void assertComesBack(
            Walk<S, F, Event, Effect> walk, Class<F> facts, SnapshotJson<S, F> json) throws JsonProcessingException {
        for (Walk.Move<S, F, Event, Effect> move : walk.moves()) {
            if (move.sent().isPresent()) {
                assertComesBack(move.event(), Event.class);
            }
            assertComesBack(move.decision().facts(), facts);
            Snapshot<S, F> snapshot =
                    new Snapshot<>(move.decision().state(), move.decision().facts());
            assertThat(json.read(json.write(snapshot))).isEqualTo(snapshot);
        }
        for (Effect effect : walk.effects()) {
            assertComesBack(effect, Effect.class);
        }
    }

    private static <T> void assertComesBack(T value, Class<T> type) throws JsonProcessingException {
        for (ObjectMapper mapper : List.of(PLAIN, ISO)) {
            assertThat(mapper.readValue(mapper.writeValueAsString(value), type)).isEqualTo(value);
        }
    }
}
