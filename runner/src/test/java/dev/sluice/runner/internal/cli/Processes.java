package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts the shaded jar, or any command, and ends whatever a test left running. */
final class Processes implements AfterEachCallback {
    static final Path JAR = Path.of(System.getProperty("sluice.jar"));

    private final List<Running> started = new ArrayList<>();

    record Running(Process process, Path outFile, Path errFile) {
        String err() throws IOException {
            return Files.readString(errFile);
        }

        Outcome finish() throws IOException, InterruptedException {
            assertThat(process.waitFor(Shop.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended, after%n%s%s", Files.readString(outFile), err())
                    .isTrue();
            return new Outcome(process.exitValue(), Files.readString(outFile), err());
        }
    }

    Running startJar(Path folder, String... args) throws IOException {
        return start(jar(folder, args));
    }

    ProcessBuilder jar(Path folder, String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-jar",
                JAR.toString()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command).directory(folder.toFile());
    }

    Running start(ProcessBuilder builder) throws IOException {
        Path out = Files.createTempFile("sluice", ".out");
        Path err = Files.createTempFile("sluice", ".err");
        Running running = new Running(
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
        started.add(running);
        return running;
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException, InterruptedException {
        for (Running running : started) {
            running.process.destroyForcibly().waitFor();
            Files.delete(running.outFile);
            Files.delete(running.errFile);
        }
    }
}
