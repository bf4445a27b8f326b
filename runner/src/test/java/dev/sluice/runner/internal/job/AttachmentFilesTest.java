package dev.sluice.runner.internal.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Attachment;
import dev.sluice.runner.internal.agent.AttachedFile;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttachmentFilesTest {
    private static final String SECRET = "made-up+secret-0123456789";
    private static final KnownSecrets SECRETS = KnownSecrets.NONE.and(new KnownSecrets.Secret("$KEY", SECRET));
    private static final String PNG = "\211PNG\r\n\032\n\0\0\0\rIHDR\377\376";

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Screenshot 2026-03-01 at 10.15.32 | /1f/2e         | png  | 01-Screenshot-2026-03-01-at-10.15.32.png
            photo.JPG                         | /1f            | png  | 01-photo.png
            photo.JPEG                        | /1f            | jpeg | 01-photo.jpeg
            diagram.drawio                    | /1f            | png  | 01-diagram.png
            shot.png                          | /1f            | text | 01-shot.txt
            the prices                        | /1/a.csv?b=c.d | text | 01-the-prices.csv
            logo                              | ''             | svg  | 01-logo.svg
            dump.tar.gz                       | /1f            | data | 01-dump.tar.gz
            core                              | /1f            | data | 01-core.bin
            CLAUDE.md                         | /1f            | text | 01-CLAUDE.md
            .env                              | /1f            | text | 01-env.txt
            ../../.claude/settings.json       | /1f            | text | 01-claude-settings.json
            -rf $(ls) *                       | /1f            | text | 01-rf-ls.txt
            Größe é.log                       | /1f            | text | 01-Gro-e-e.log
            画面                               | /1f            | png  | 01-file.png
            ''                                | /1f            | text | 01-file.txt
            made-up+secret-0123456789.log     | /1f            | text | 01-KEY.log
            """)
    void aNameIsPlainAndEndsAsItsContentDemands(String name, String link, String kind, String expected) {
        String content = switch (kind) {
            case "png" -> PNG;
            case "jpeg" -> "\377\330\377\340";
            case "svg" -> "<?xml version='1.0'?>\n<svg/>";
            case "data" -> "\1\0\2";
            default -> "<html>Sign in</html>";
        };

        files().write(List.of(fetched(name, "https://files.example" + link, bytes(content))), SECRETS);

        assertThat(files().paths())
                .singleElement()
                .satisfies(file -> assertThat(file)
                        .hasFileName(expected)
                        .hasParent(root.resolve("attachments"))
                        .hasBinaryContent(bytes(content)));
    }

    @Test
    void aRepeatLeavesOnlyItsOwnFilesAndLikeNamesStayApart() {
        Download same = fetched("a".repeat(500), "u", bytes("one"));
        files().write(List.of(fetched("removed since", "u", bytes("")), same), SECRETS);

        files().write(List.of(same, same), SECRETS);

        assertThat(files().paths())
                .hasSize(2)
                .allSatisfy(file -> assertThat(file).hasContent("one"));
    }

    @Test
    void textLosesItsSecretsAndKeepsItsEncoding() {
        assertThat(given(bytes("caf\351\r\nkey=" + SECRET + "\r\n")))
                .hasBinaryContent(bytes("caf\351\r\nkey=$KEY\r\n"));
        assertThat(given(("\uFEFFkey=" + SECRET).getBytes(UTF_16LE)))
                .content(UTF_16)
                .isEqualTo("key=$KEY");
    }

    @Test
    void anotherFormatIsHandedOverWholeOrNotAtAll() throws IOException {
        for (byte[] clean : List.of(zip("fine"), gzip("fine", 1), "\uFEFFfine".getBytes(UTF_16LE))) {
            assertThat(given(clean)).hasBinaryContent(clean);
        }
        for (byte[] leaky : List.of(bytes(PNG + SECRET), bytes("%PDF-1.4 " + SECRET), zip(SECRET), gzip(SECRET, 1))) {
            assertThat(reasonAgainst(leaky)).contains("holds a secret");
        }
        String wide = new String(SECRET.getBytes(UTF_16LE), ISO_8859_1);
        assertThat(List.of(reasonAgainst(bytes(wide)), reasonAgainst(zip(wide))))
                .allMatch(reason -> reason.contains("holds a secret"));
        byte[] misnamed = bytes(new String(zip("fine"), ISO_8859_1).replace("log", "l\351g"));
        assertThat(reasonAgainst(misnamed)).contains("can't be unpacked");
        assertThat(reasonAgainst(bytes("\037\213broken"))).contains("can't be unpacked");
        assertThat(reasonAgainst(gzip(" ".repeat(1_000_000), 101))).contains("over 100 MB");
    }

    private Path given(byte[] content) {
        return ((AttachedFile.Given) write(content)).path();
    }

    private String reasonAgainst(byte[] content) {
        AttachedFile.Withheld withheld = (AttachedFile.Withheld) write(content);
        assertThat(files().paths()).isEmpty();
        return withheld.reason();
    }

    private AttachedFile write(byte[] content) {
        return files().write(List.of(fetched("file", "u", content)), SECRETS).get(0);
    }

    private AttachmentFiles files() {
        return new AttachmentFiles(new JobFolder(new JobId("agent/t-1", 1), root));
    }

    private static Download fetched(String name, String url, byte[] content) {
        return new Download.Fetched(
                new Attachment(name, url), ByteBuffer.wrap(content).asReadOnlyBuffer());
    }

    private static byte[] zip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ZipOutputStream archive = new ZipOutputStream(packed)) {
            archive.putNextEntry(new ZipEntry("empty"));
            archive.putNextEntry(new ZipEntry("log"));
            archive.write(bytes(text.repeat(20)));
        }
        return packed.toByteArray();
    }

    private static byte[] gzip(String text, int times) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream file = new GZIPOutputStream(packed)) {
            for (int i = 0; i < times; i++) {
                file.write(bytes(text));
            }
        }
        return packed.toByteArray();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
