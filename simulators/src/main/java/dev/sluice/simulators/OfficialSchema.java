package dev.sluice.simulators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import graphql.GraphQLError;
import graphql.GraphQLException;
import graphql.ParseAndValidate;
import graphql.execution.RawVariables;
import graphql.language.Document;
import graphql.normalized.ExecutableNormalizedOperationFactory;
import graphql.parser.Parser;
import graphql.schema.GraphQLSchema;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A service's published schema, read from the folder that {@code SLUICE_SCHEMAS} names. */
public final class OfficialSchema {
    private static final Map<String, OfficialSchema> LOADED = new ConcurrentHashMap<>();

    private final GraphQLSchema schema;

    private OfficialSchema(String sdl) {
        // GitHub deprecates fields that their interfaces don't, which graphql-java refuses.
        String undeprecated = sdl.replaceAll("@deprecated\\s*\\(\\s*reason:\\s*\"(?:[^\"\\\\]|\\\\.)*+\"\\s*\\)", "");
        schema = Schemas.make(new SchemaParser().parse(undeprecated), RuntimeWiring.newRuntimeWiring());
    }

    /** Loads {@code NAME.graphql}. Without the variable, the calling test is skipped and says why. */
    public static OfficialSchema named(String name) {
        String folder = Objects.requireNonNullElse(System.getenv("SLUICE_SCHEMAS"), "");
        assumeTrue(!folder.isBlank(), "Set SLUICE_SCHEMAS to a folder with " + name + ".graphql to run this test");
        return LOADED.computeIfAbsent(name, unused -> {
            try {
                return new OfficialSchema(Files.readString(Path.of(folder, name + ".graphql")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** What is wrong with a document, if anything. */
    public List<String> problems(String document) {
        return problems(Parser.parse(document));
    }

    /** What is wrong with an operation or its variables, if anything. */
    public List<String> problems(Operation operation) {
        try {
            Document document = Parser.parse(operation.document());
            List<String> problems = problems(document);
            if (problems.isEmpty()) {
                // Normalizing coerces the variables, and throws if they don't fit.
                ExecutableNormalizedOperationFactory.createExecutableNormalizedOperationWithRawVariables(
                        schema, document, null, RawVariables.of(operation.variables()));
            }
            return problems;
        } catch (GraphQLException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    public void assertAccepts(Collection<Operation> operations) {
        assertThat(operations).as("operations to validate").isNotEmpty();
        for (Operation operation : Set.copyOf(operations)) {
            assertThat(problems(operation)).as("problems in %s", operation).isEmpty();
        }
    }

    private List<String> problems(Document document) {
        return ParseAndValidate.validate(schema, document).stream()
                .map(GraphQLError::getMessage)
                .toList();
    }
}
