package dev.sluice.adapters.internal;

import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;

/** Reads a file from a reply. It hangs up and gives nothing if the status isn't 200, or once the limit is passed. */
final class LimitedBody implements BodySubscriber<Optional<byte[]>> {
    private final CompletableFuture<Optional<byte[]>> result = new CompletableFuture<>();
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private final int limit;
    private final boolean wanted;
    private Runnable hangUp = () -> {};

    private LimitedBody(int limit, boolean wanted) {
        this.limit = limit;
        this.wanted = wanted;
    }

    static BodyHandler<Optional<byte[]>> upTo(int limit) {
        return reply -> new LimitedBody(
                limit,
                reply.statusCode() == 200
                        && reply.headers().firstValueAsLong("Content-Length").orElse(0) <= limit);
    }

    @Override
    public CompletionStage<Optional<byte[]>> getBody() {
        return result;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        hangUp = subscription::cancel;
        if (wanted) {
            subscription.request(Long.MAX_VALUE);
        } else {
            giveUp();
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            if (buffer.remaining() > limit - content.size()) {
                giveUp();
                return;
            }
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            content.writeBytes(bytes);
        }
    }

    @Override
    public void onError(Throwable failure) {
        result.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        result.complete(Optional.of(content.toByteArray()));
    }

    private void giveUp() {
        result.complete(Optional.empty());
        hangUp.run();
    }
}
