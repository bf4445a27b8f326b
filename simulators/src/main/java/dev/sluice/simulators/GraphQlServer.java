package dev.sluice.simulators;

import graphql.ExecutionInput;
import graphql.GraphQL;
import graphql.GraphqlErrorBuilder;
import graphql.execution.DataFetcherExceptionHandlerParameters;
import graphql.execution.DataFetcherExceptionHandlerResult;
import graphql.execution.RawVariables;
import graphql.execution.preparsed.PreparsedDocumentEntry;
import graphql.normalized.ExecutableNormalizedOperation;
import graphql.normalized.ExecutableNormalizedOperationFactory;
import graphql.parser.Parser;
import graphql.schema.GraphQLSchema;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaParser;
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
    private final GraphQLSchema schema;
    private final GraphQL graphQl;
    private final Map<String, PreparsedDocumentEntry> parsed = new ConcurrentHashMap<>();

    /** Serves the schema in a resource beside a class. */
    public GraphQlServer(Class<?> owner, String resource, RuntimeWiring.Builder wiring) {
        try (InputStream sdl = Objects.requireNonNull(owner.getResourceAsStream(resource), resource)) {
            schema = Schemas.make(
                    new SchemaParser().parse(new String(sdl.readAllBytes(), StandardCharsets.UTF_8)), wiring);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        graphQl = GraphQL.newGraphQL(schema)
                .defaultDataFetcherExceptionHandler(GraphQlServer::report)
                .preparsedDocumentProvider((input, parse) -> CompletableFuture.completedFuture(
                        parsed.computeIfAbsent(input.getQuery(), document -> parse.apply(input))))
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

    /** The fields that a valid operation selects, with fragments spread and arguments resolved, for pricing it. */
    public ExecutableNormalizedOperation normalize(Operation operation) {
        return ExecutableNormalizedOperationFactory.createExecutableNormalizedOperationWithRawVariables(
                schema, Parser.parse(operation.document()), null, RawVariables.of(operation.variables()));
    }

    /** What is wrong with an operation, if anything. */
    public List<String> problems(Operation operation) {
        return OfficialSchema.problems(schema, operation);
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
