package dev.sluice.simulators;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfficialSchemaTest {
    @ParameterizedTest
    @ValueSource(strings = {"linear", "github"})
    void acceptsARealFieldAndRefusesAnInventedOne(String name) {
        OfficialSchema schema = OfficialSchema.named(name);

        assertThat(schema.problems("{ viewer { id } }")).isEmpty();
        assertThat(schema.problems("{ viewer { shoeSize } }"))
                .singleElement()
                .asString()
                .contains("shoeSize");
    }

    @Test
    void checksVariablesToo() {
        OfficialSchema schema = OfficialSchema.named("linear");
        String document = "query($filter: IssueFilter) { issues(filter: $filter) { nodes { id } } }";

        assertThat(schema.problems(new Operation(document, Map.of("filter", Map.of("title", Map.of("eq", "a"))))))
                .isEmpty();
        assertThat(schema.problems(new Operation(document, Map.of("filter", Map.of("trashed", true)))))
                .singleElement()
                .asString()
                .contains("trashed");
    }
}
