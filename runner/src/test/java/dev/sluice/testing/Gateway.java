package dev.sluice.testing;

import dev.sluice.runner.internal.disk.Disk;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.HandlerRegistry;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;

/** Stands before a development server as Temporal Cloud does: it speaks only TLS, and wants a key or a client's certificate. */
public final class Gateway implements AutoCloseable {
    public static final String NAME = "shop.temporal.example";

    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream message) {
            return Disk.io(message::readAllBytes);
        }
    };

    private final ManagedChannel behind;
    private final Server server;
    private final Optional<String> key;

    /** It makes {@code server.pem}, {@code client.pem} and their {@code .key} files in the folder. Without a key, it wants the second. */
    public Gateway(TemporalServer temporal, Path folder, Optional<String> key) throws IOException {
        Programs.require("openssl");
        Shell.run(
                folder,
                "for side in server client; do openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout $side.key -out $side.pem -subj /CN=$side -addext subjectAltName=DNS:"
                        + NAME + "; done");
        TlsServerCredentials.Builder tls = TlsServerCredentials.newBuilder()
                .keyManager(
                        folder.resolve("server.pem").toFile(),
                        folder.resolve("server.key").toFile());
        if (key.isEmpty()) {
            tls.trustManager(folder.resolve("client.pem").toFile()).clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
        }
        this.key = key;
        this.behind = Grpc.newChannelBuilder(temporal.address(), InsecureChannelCredentials.create())
                .build();
        this.server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), tls.build())
                .fallbackHandlerRegistry(new HandlerRegistry() {
                    @Override
                    public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                        return relay(MethodDescriptor.newBuilder(BYTES, BYTES)
                                .setFullMethodName(name)
                                .setType(MethodDescriptor.MethodType.UNARY)
                                .build());
                    }
                })
                .build()
                .start();
    }

    private ServerMethodDefinition<byte[], byte[]> relay(MethodDescriptor<byte[], byte[]> method) {
        ServerCallHandler<byte[], byte[]> passOn = ServerCalls.asyncUnaryCall((request, reply) ->
                ClientCalls.asyncUnaryCall(behind.newCall(method, CallOptions.DEFAULT), request, reply));
        return ServerMethodDefinition.create(method, (call, headers) -> {
            String shown = headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER));
            if (key.isPresent() && !("Bearer " + key.get()).equals(shown)) {
                call.close(Status.UNAUTHENTICATED.withDescription("Request unauthorized: " + shown), new Metadata());
                return new io.grpc.ServerCall.Listener<>() {};
            }
            return passOn.startCall(call, headers);
        });
    }

    public String address() {
        return "127.0.0.1:" + server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
        behind.shutdownNow();
    }
}
