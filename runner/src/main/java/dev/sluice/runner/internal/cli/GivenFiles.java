package dev.sluice.runner.internal.cli;

import dev.sluice.runner.CardFile;
import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Reads the files that a command's options name. */
final class GivenFiles {
    private static final int LIMIT = 1 << 20;

    private GivenFiles() {}

    /** Counts them first, since a shell's pattern may name thousands. */
    static List<CardFile> attachments(List<Path> files, Terminal terminal) {
        if (files.size() > CardFile.MOST_FILES) {
            throw new UsageException("attach at most " + CardFile.MOST_FILES + " files");
        }
        return files.stream()
                .map(terminal::resolve)
                .distinct()
                .map(CardFile::read)
                .toList();
    }

    /** A file named {@code -} is standard input. */
    static String text(Path file, Terminal terminal) {
        try (InputStream in =
                file.toString().equals("-") ? terminal.in() : Files.newInputStream(terminal.resolve(file))) {
            byte[] bytes = in.readNBytes(LIMIT + 1);
            if (bytes.length > LIMIT) {
                throw new UsageException(file + " is larger than 1 MB, the limit for a ticket's text");
            }
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
        } catch (CharacterCodingException e) {
            throw new UsageException(file + " isn't UTF-8 text. Save it as UTF-8.", e);
        } catch (NoSuchFileException e) {
            throw new UsageException(file + " doesn't exist", e);
        } catch (IOException e) {
            throw new UsageException("can't read " + file + ": " + e, e);
        }
    }
}
