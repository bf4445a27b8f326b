package dev.sluice.runner.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.port.Answer;
import dev.sluice.port.Card;
import dev.sluice.port.Finding;
import dev.sluice.port.StrangersEdit;
import dev.sluice.port.Verdict;
import dev.sluice.port.internal.Shape;
import dev.sluice.runner.SluiceException;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.json.internal.StoredNames;
import dev.sluice.workflow.kit.PlainFacts;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonTest {
    private static final Instant NOON = Instant.parse("2030-01-07T12:00:00Z");

    @Test
    void everyEventAndEffectHasAStoredName() {
        List<Class<?>> kinds = new ClassFileImporter()
                .importPackages("dev.sluice.workflow", "dev.sluice.lifecycle", "dev.sluice.pipeline").stream()
                        .filter(type -> type.isRecord()
                                && (type.isAssignableTo(Event.class) || type.isAssignableTo(Effect.class)))
                        .<Class<?>>map(JavaClass::reflect)
                        .toList();

        assertThat(kinds).isNotEmpty().isSubsetOf(StoredNames.all().values());
    }

    @Test
    void anEventIsStoredByPlainNames() {
        Answer answer = Answer.builder()
                .verdict(Verdict.FAIL)
                .addFindings(new Finding("No test", "", true))
                .build();
        Event ended = new JobEnded(
                NOON,
                JobResult.builder()
                        .number(2)
                        .answer(answer)
                        .head("c0ffee")
                        .differsFromBase(true)
                        .build());

        String json = Json.write(ended);

        assertThat(json)
                .startsWith("{\"job_ended\":{\"at\":\"2030-01-07T12:00:00Z\",\"result\":{\"answer\":{")
                .doesNotContain("dev.sluice", "Immutable");
        assertThat(Json.read(json, Event.class)).isEqualTo(ended);
    }

    @Test
    void aStrangersEditThatWasStoredWithNoDigestHasNone() {
        assertThat(Json.read("{\"at\":\"" + NOON + "\",\"author\":\"mallory\",\"repeats\":1}", StrangersEdit.class))
                .isEqualTo(new StrangersEdit(NOON, "mallory", 1));
    }

    @Test
    void theRunnersOwnEffectIsStoredLikeAnyOther() {
        String json = "{\"collect_job\":{\"job\":3}}";

        assertThat(Json.write(new CollectJob(3))).isEqualTo(json);
        assertThat(Json.read(json, Effect.class)).isEqualTo(new CollectJob(3));
    }

    @Test
    void anUnknownEffectIsPutDownToANewerRelease() {
        assertThatThrownBy(() -> Json.read("{\"dance\":{}}", Effect.class))
                .isInstanceOf(SluiceException.class)
                .hasMessage("the database holds a 'dance', which only a newer Sluice knows");
    }

    @Test
    void anAttributeThatWasAddedLaterGetsItsDefault() {
        assertThat(Json.read("{}", PipelineFacts.class)).isEqualTo(PipelineFacts.initial());
    }

    @Test
    void anAttributeThatIsUnknownIsAnErrorRatherThanLost() {
        assertThatThrownBy(() -> Json.read("{\"mood\":1}", PipelineFacts.class))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("mood");
    }

    /** A stored database needs each of these names. More may be added; one may go only with a migration. */
    @Test
    void aRecordThatHasGrownReadsWhatWasStoredBefore() {
        Instant at = Instant.parse("2026-01-01T00:00:00Z");
        String merge = """
                {"merge": {"number": 1, "commit": "c", "title": "t", "body": "b", "until": "%s"}}""";

        assertThat(Json.read(merge.formatted(at), Effect.class))
                .isEqualTo(new Effect.Merge(1, "c", "t", "b", at, false, Optional.empty(), false));
        assertThat(Json.read("{\"edited_by_stranger\": {\"at\": \"%s\"}}".formatted(at), Event.class))
                .isEqualTo(new Event.EditedByStranger(at));
    }

    @Test
    void nothingThatIsStoredHasBeenRenamed() throws IOException {
        Set<String> names = new TreeSet<>();
        StoredNames.all().forEach((name, type) -> describe(name, type, names));
        describe("card", Card.class, names);
        describe("pipeline", PipelineFacts.class, names);
        describe("pipeline state", Status.class, names);
        describe("lifecycle", LifecycleFacts.class, names);
        describe("lifecycle state", Step.class, names);
        describe("own workflow", PlainFacts.class, names);
        describe("comments read", CommentsRead.class, names);
        describe("outage", Outage.Kind.class, names);
        Files.write(Files.createDirectories(Path.of("target")).resolve("stored-names.txt"), names);

        assertThat(names)
                .as("to accept additions, copy target/stored-names.txt over src/test/resources/stored-names.txt")
                .containsExactlyInAnyOrderElementsOf(
                        Files.readAllLines(Path.of("src/test/resources/stored-names.txt")));
    }

    private static void describe(String name, Type type, Set<String> names) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> describe(name, argument, names));
        } else if (type instanceof Class<?> plain && plain.getName().startsWith("dev.sluice")) {
            Map<String, Type> parts = parts(plain);
            names.add(name + ": " + String.join(" ", parts.keySet()));
            parts.values().forEach(part -> describeNested(part, names));
        }
    }

    private static void describeNested(Type type, Set<String> names) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> describeNested(argument, names));
        } else if (type instanceof Class<?> plain) {
            describe("(" + plain.getSimpleName() + ")", plain, names);
        }
    }

    private static Map<String, Type> parts(Class<?> type) {
        Map<String, Type> parts = new TreeMap<>();
        if (type.isEnum()) {
            Stream.of(type.getEnumConstants())
                    .forEach(constant -> parts.put(((Enum<?>) constant).name(), String.class));
        } else if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                parts.put(component.getName(), component.getGenericType());
            }
        } else {
            Shape.of(type)
                    .orElseThrow()
                    .attributes()
                    .forEach((name, attribute) ->
                            parts.put(name, attribute.getter().getGenericReturnType()));
        }
        return parts;
    }
}
