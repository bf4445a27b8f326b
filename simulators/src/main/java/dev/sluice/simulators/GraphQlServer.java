package dev.sluice.simulators;

import graphql.ExecutionInput;
import graphql.GraphQL;
import graphql.GraphQLException;
import graphql.GraphqlErrorBuilder;
import graphql.ParseAndValidate;
import graphql.execution.DataFetcherExceptionHandlerParameters;
import graphql.execution.DataFetcherExceptionHandlerResult;
import graphql.execution.RawVariables;
import graphql.execution.preparsed.PreparsedDocumentEntry;
import graphql.normalized.ExecutableNormalizedOperation;
import graphql.normalized.ExecutableNormalizedOperationFactory;
import graphql.schema.GraphQLSchema;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.TypeDefinitionRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Really executes GraphQL, on a simulator's own small schema. Custom scalars are strings. A value of a union or an
 * interface is a map that names its type under {@code __typename}.
 */
public final class GraphQlServer {
    // Each test starts a server of its own, and parsing and validating would take most of its time.
    private static final Map<String, TypeDefinitionRegistry> TYPES = new ConcurrentHashMap<>();
    private static final Map<List<String>, PreparsedDocumentEntry> DOCUMENTS = new ConcurrentHashMap<>();

    private final String name;
    private final GraphQLSchema schema;
    private final GraphQL graphQl;

    /** Serves the schema in a resource beside a class. */
    public GraphQlServer(Class<?> owner, String resource, RuntimeWiring.Builder wiring) {
        name = owner.getPackageName() + "/" + resource;
        schema = Schemas.make(TYPES.computeIfAbsent(name, unused -> load(owner, resource)), wiring);
        graphQl = GraphQL.newGraphQL(schema)
                .defaultDataFetcherExceptionHandler(GraphQlServer::report)
                .preparsedDocumentProvider(
                        (input, unused) -> CompletableFuture.completedFuture(prepare(input.getQuery())))
                .build();
    }

    /** Executes an operation, and returns the reply's {@code data} and {@code errors}. */
    public Map<String, Object> execute(Operation operation) {
        var crash = new AtomicReference<Throwable>();
        var input = ExecutionInput.newExecutionInput(operation.document())
                .variables(operation.variables())
                .graphQLContext(Map.of(Throwable.class, crash));
        Map<String, Object> reply = graphQl.execute(input).toSpecification();
        if (crash.get() != null) {
            throw new IllegalStateException("a data fetcher threw", crash.get());
        }
        return reply;
    }

    /**
     * The fields that an operation selects, with fragments spread and arguments resolved, for pricing it.
     *
     * @throws GraphQLException if the operation or its variables are invalid
     */
    public ExecutableNormalizedOperation normalize(Operation operation) {
        PreparsedDocumentEntry prepared = prepare(operation.document());
        if (prepared.hasErrors()) {
            throw new GraphQLException(String.valueOf(prepared.getErrors()));
        }
        return ExecutableNormalizedOperationFactory.createExecutableNormalizedOperationWithRawVariables(
                schema, Objects.requireNonNull(prepared.getDocument()), null, RawVariables.of(operation.variables()));
    }

    private PreparsedDocumentEntry prepare(String document) {
        return DOCUMENTS.computeIfAbsent(List.of(name, document), unused -> {
            var result = ParseAndValidate.parseAndValidate(
                    schema, ExecutionInput.newExecutionInput(document).build());
            return result.isFailure()
                    ? new PreparsedDocumentEntry(result.getErrors())
                    : new PreparsedDocumentEntry(Objects.requireNonNull(result.getDocument()));
        });
    }

    private static TypeDefinitionRegistry load(Class<?> owner, String resource) {
        try (InputStream sdl = Objects.requireNonNull(owner.getResourceAsStream(resource), resource)) {
            return new SchemaParser().parse(new String(sdl.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static CompletableFuture<DataFetcherExceptionHandlerResult> report(
            DataFetcherExceptionHandlerParameters failure) {
        var environment = failure.getDataFetchingEnvironment();
        var error = GraphqlErrorBuilder.newError(environment)
                .message("%s", failure.getException().getMessage());
        if (failure.getException() instanceof Refusal refusal) {
            error.extensions(refusal.extensions);
        } else {
            AtomicReference<Throwable> crash = environment.getGraphQlContext().get(Throwable.class);
            Objects.requireNonNull(crash).set(failure.getException());
        }
        return CompletableFuture.completedFuture(
                DataFetcherExceptionHandlerResult.newResult(error.build()).build());
    }

    /** Thrown by a data fetcher to put an error in the reply. Any other exception is a bug in the simulator. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final transient Map<String, Object> extensions;

        public Refusal(String message, Map<String, Object> extensions) {
            super(message);
            this.extensions = extensions;
        }
    }
}
