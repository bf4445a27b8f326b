package dev.sluice.runner.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParcelTest {
    @TempDir
    Path folder;

    private Parcel packed(String... names) throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "some text\n".repeat(1000));
        Parcel parcel = new Parcel(folder.resolve("parcel.zip"));
        parcel.pack(Stream.of(names).collect(Collectors.toMap(name -> name, name -> file)));
        return parcel;
    }

    @Test
    void aPieceThatComesLateOrTwiceChangesNothingAndAGapIsRefused() {
        Parcel parcel = new Parcel(folder.resolve("parcel.zip"));
        parcel.add(0, new byte[] {1, 2});
        parcel.add(2, new byte[] {3});
        parcel.add(0, new byte[] {1, 2});

        assertThatThrownBy(() -> parcel.add(4, new byte[] {5})).hasMessageContaining("missing");
        assertThat(parcel.piece(0)).containsExactly(1, 2, 3);
    }

    @Test
    void aDamagedParcelIsDroppedSoThatItIsSentAgain() throws IOException {
        Parcel parcel = packed("stdout");
        Disk.writeAt(parcel.file(), 50, new byte[0]);

        assertThatThrownBy(() -> parcel.unpack(folder.resolve("out"))).isInstanceOf(ServiceException.class);
        assertThat(Disk.children(folder)).containsExactly(folder.resolve("file"));
    }

    @Test
    void aParcelThatCannotBeWrittenOutIsKept() throws IOException {
        Parcel parcel = packed("stdout");
        Disk.write(folder.resolve("out/in-the-way"), "");

        assertThatThrownBy(() -> parcel.unpack(folder.resolve("out"))).isInstanceOf(ServiceException.class);
        assertThat(parcel.file()).exists();
    }

    @Test
    void noFileLeavesItsFolder() throws IOException {
        Parcel parcel = packed("../escaped");

        assertThatThrownBy(() -> parcel.unpack(folder.resolve("out"))).hasMessageContaining("outside");
        assertThat(folder.resolve("escaped")).doesNotExist();
    }
}
