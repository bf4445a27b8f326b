package dev.sluice.runner.internal.temporal;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.workflow.internal.Prose;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.serviceclient.GrpcCompression;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to Temporal, and the names that a queue has there. Making one calls nobody. */
final class TemporalClient implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TemporalClient.class);
    private static final Duration CALL = Duration.ofSeconds(10);
    /** Every caller tries again by itself, and an engine has to learn soon that the server is gone. */
    private static final Duration RETRIES = Duration.ofSeconds(2);

    final TemporalExecutor settings;
    final WorkflowClient client;

    private final WorkflowServiceStubs service;

    TemporalClient(TemporalExecutor settings, String identity) {
        this.settings = settings;
        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder()
                .setTarget("dns:///" + settings.address())
                .setGrpcCompression(GrpcCompression.NONE)
                .setRpcTimeout(CALL)
                .setRpcQueryTimeout(CALL)
                .setConnectionBackoffResetFrequency(RETRIES)
                .setRpcRetryOptions(
                        RpcRetryOptions.newBuilder().setExpiration(RETRIES).validateBuildWithDefaults());
        if (settings.usesTls()) {
            options.setSslContext(tls(settings));
        }
        settings.serverName()
                .ifPresent(name -> options.setChannelInitializer(channel -> channel.overrideAuthority(name)));
        settings.apiKey().ifPresent(key -> options.addApiKey(() -> key));
        this.service = WorkflowServiceStubs.newServiceStubs(options.build());
        this.client = WorkflowClient.newInstance(
                service,
                WorkflowClientOptions.newBuilder()
                        .setNamespace(settings.namespace())
                        .setIdentity(identity)
                        .setDataConverter(DefaultDataConverter.newDefaultInstance()
                                .withPayloadConverterOverrides(new JacksonJsonPayloadConverter(Json.mapper())))
                        .build());
    }

    private static SslContext tls(TemporalExecutor settings) {
        try {
            SslContextBuilder tls = GrpcSslContexts.forClient();
            settings.caCertificate().ifPresent(file -> tls.trustManager(file.toFile()));
            settings.clientCertificate()
                    .ifPresent(file -> tls.keyManager(
                            file.toFile(), settings.clientKey().orElseThrow().toFile()));
            return tls.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new UsageException(
                    "the executor's certificates can't be used: " + e.getMessage()
                            + ". Each file must be PEM, and the key PKCS #8",
                    e);
        }
    }

    /** A worker has a task queue to itself, and a workflow of the same name for as long as it is there. */
    String nameOf(String worker) {
        return settings.queue() + "/workers/" + worker;
    }

    /** A step that is sent again joins the first, if that still runs. */
    String nameOf(WorkerStep step) {
        return settings.queue() + "/" + step.token() + "/" + step.getClass().getSimpleName();
    }

    void terminate(String workflow, String reason) {
        try {
            client.newUntypedWorkflowStub(workflow).terminate(reason);
        } catch (WorkflowNotFoundException endedAlready) {
            LOG.trace("{} has ended already", workflow);
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    /** Makes a call, whose failure becomes a {@link ServiceException}: rejected if the worker itself refused. */
    <T> T call(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    private ServiceException failure(RuntimeException e) {
        List<Throwable> causes = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                .toList();
        Status status = Status.fromThrowable(e);
        String said = Objects.requireNonNullElse(
                        causes.get(causes.size() - 1).getMessage(),
                        status.getCode().name())
                .lines()
                .findFirst()
                .orElse("");
        String detail = Prose.line(
                settings.apiKey().map(key -> said.replace(key, "***")).orElse(said), 300);
        String server = "Temporal at " + settings.address();
        return switch (status.getCode()) {
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                new ServiceException(
                        ServiceException.Kind.UNAUTHORIZED,
                        server + " refuses the executor's apiKey or certificate (" + detail + ")");
            case INVALID_ARGUMENT ->
                ServiceException.rejected(detail.replaceFirst("^INVALID_ARGUMENT: ([\\w.]+Exception: )?", ""));
            case NOT_FOUND -> new ServiceException(ServiceException.Kind.UNAVAILABLE, server + " says: " + detail);
            case DEADLINE_EXCEEDED, FAILED_PRECONDITION ->
                new ServiceException(ServiceException.Kind.TIMED_OUT, "no answer came through " + server);
            default ->
                new ServiceException(ServiceException.Kind.UNAVAILABLE, server + " can't be reached (" + detail + ")");
        };
    }

    @Override
    public void close() {
        service.shutdownNow();
    }
}
