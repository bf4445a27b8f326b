package dev.sluice.github.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.simulators.OfficialSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class OfficialSchemaTest {
    @Test
    void everyOperationIsValidInGitHubsOwnSchema() {
        OfficialSchema schema = OfficialSchema.named("github");

        assertThat(Document.all())
                .isNotEmpty()
                .allSatisfy(document -> assertThat(schema.problems(document.text()))
                        .as(document.text())
                        .isEmpty());
        assertThat(schema.problems(PullReader.query(List.of(1L, 2L)).text())).isEmpty();
        assertThat(schema.problems(Writers.query(2).text())).isEmpty();
    }
}
