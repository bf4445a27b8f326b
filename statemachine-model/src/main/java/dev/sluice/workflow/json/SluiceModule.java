package dev.sluice.workflow.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.json.internal.StoredNames;
import java.util.List;

/**
 * Lets a Jackson mapper write and read the facts of Sluice's machines, their events and effects, and the ports' values.
 * An event or effect is {@code {"its_name": {attributes}}}.
 *
 * <p>It brings Jackson's modules for {@code Optional} and {@code java.time}, unless the mapper already has them, and
 * changes none of the mapper's settings. With {@code WRITE_DATES_AS_TIMESTAMPS} off, the text is what the runner stores.
 */
public final class SluiceModule extends Module {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    private interface Named {}

    public SluiceModule() {}

    @Override
    public void setupModule(SetupContext context) {
        context.insertAnnotationIntrospector(new ValueIntrospector());
        context.setMixInAnnotations(Event.class, Named.class);
        context.setMixInAnnotations(Effect.class, Named.class);
        context.setMixInAnnotations(CardSync.class, UnnamedMove.class);
        context.setMixInAnnotations(CardSync.Builder.class, UnnamedMove.class);
        context.addBeanSerializerModifier(new AlwaysNamed());
        StoredNames.all().forEach((name, type) -> context.registerSubtypes(new NamedType(type, name)));
    }

    @Override
    public Iterable<? extends Module> getDependencies() {
        return List.of(new Jdk8Module(), new JavaTimeModule());
    }

    @Override
    public String getModuleName() {
        return "Sluice";
    }

    @Override
    public Version version() {
        return Version.unknownVersion();
    }
}
