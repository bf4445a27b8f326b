package dev.sluice.runner.internal.bridge;

import com.agentclientprotocol.sdk.spec.AcpSchema.ContentBlock;
import com.agentclientprotocol.sdk.spec.AcpSchema.ImageContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.TextContent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A ticket's images as parts of the prompt, since a program may refuse to read a file outside its workspace. */
final class Images {
    /** A file has such a name only if its bytes are of that kind. */
    private static final Pattern NAME = Pattern.compile(".*[.](png|jpe?g|gif|webp)");

    /** Encoded, these stay within what the models' APIs take in an image and in a request. */
    private static final long LARGEST = 3_500_000;

    private static final long ALL = 10_000_000;

    private Images() {}

    /** Each follows its path, by which the prompt knows it. */
    static List<ContentBlock> in(Path folder) throws IOException {
        List<ContentBlock> blocks = new ArrayList<>();
        if (!Files.isDirectory(folder)) {
            return blocks;
        }
        long room = ALL;
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                Matcher name = NAME.matcher(file.toString());
                if (name.matches() && Files.size(file) <= Math.min(LARGEST, room)) {
                    room -= Files.size(file);
                    String data = Base64.getEncoder().encodeToString(Files.readAllBytes(file));
                    String type = "image/" + name.group(1).replace("jpg", "jpeg");
                    blocks.add(new TextContent("\n\nThe ticket's image " + file + ":"));
                    blocks.add(new ImageContent("image", data, type, null, null, null));
                }
            }
        }
        return blocks;
    }
}
