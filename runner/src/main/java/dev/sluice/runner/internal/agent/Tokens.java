package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the tokens in a file of credentials, which a running job may at any moment swap for a link or a pipe. */
final class Tokens {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int LARGEST_BYTES = 1 << 16;
    private static final Pattern NAME = Pattern.compile("(?i).*(token|key|secret)");

    /** A job could put a common word there, to have it struck from all that Sluice says. */
    private static final Pattern SHAPE = Pattern.compile("\\p{Graph}{12,}");

    private Tokens() {}

    /** The file's JSON, or a missing node. Opened for writing too, a pipe doesn't block, and it has no size. */
    static JsonNode read(Path file) {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            return MissingNode.getInstance();
        }
        try (FileChannel channel =
                FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            int size = (int) Math.min(channel.size(), LARGEST_BYTES);
            return JSON.readTree(Channels.newInputStream(channel).readNBytes(size));
        } catch (IOException unusable) {
            return MissingNode.getInstance();
        }
    }

    static Stream<String> in(JsonNode credentials) {
        return credentials
                .propertyStream()
                .flatMap(field -> field.getValue().isObject()
                        ? in(field.getValue())
                        : Stream.of(field.getValue().asText())
                                .filter(value -> NAME.matcher(field.getKey()).matches()
                                        && SHAPE.matcher(value).matches()));
    }
}
