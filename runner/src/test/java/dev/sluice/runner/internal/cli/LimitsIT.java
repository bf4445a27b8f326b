package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.simulators.chat.SlackSimulator;
import dev.sluice.testing.TestRepository;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Too much of everything, for a jar with a heap of 256 MB. */
class LimitsIT {
    private static final int MB = 1 << 20;

    /** More than is kept of a job's output. */
    private static final int FLOOD_MB = Integer.getInteger("limits.floodMb", 40);

    private static final String SHOP = """
            poll: 1s
            projects:
              shop:
                repo: shop.git
                sandbox: {enabled: false}
                agent: {type: command, command: [./agent.sh, shop]}
            """;

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @BeforeEach
    void createTheRepository() {
        TestRepository.bare(folder.resolve("shop.git"));
    }

    @Test
    void anAgentThatPrintsMoreThanIsKeptIsStillHeardAndStopsNoOther() throws Exception {
        String flood = "dd if=/dev/zero bs=1048576 count=" + FLOOD_MB + " 2>/dev/null | tr '\\0' x";
        Works works = new Works(folder, """
                if [ "$project" = claude ]; then
                  if [ -e work.txt ]; then verdict=pass; else verdict=done; echo work >work.txt; %1$s; echo; fi
                  echo '{"type":"result","subtype":"success","is_error":false,"structured_output":{"verdict":"'$verdict'"}}'
                  exit
                fi
                if [ "$SLUICE_TICKET" = T-1 ]; then %1$s; echo " my last words"; exit 3; fi
                """.formatted(flood));
        TestRepository.bare(folder.resolve("claude.git"));
        works.configure(SHOP + "  claude: {repo: claude.git, agent: {type: claude, command: [./agent.sh, claude]}}\n");
        Stream.of("shop", "shop", "claude")
                .forEach(project ->
                        works.sluice("add", "A change", "--project", project).ok());

        processes
                .startJar(folder, "run", "--until-idle")
                .finishWithin(Shop.PATIENCE.plusSeconds(FLOOD_MB))
                .ok();
        Process logs = processes
                .jar(folder, "logs", "T-1", "--project", "shop")
                .redirectErrorStream(true)
                .start();

        assertThat(logs.getInputStream().transferTo(OutputStream.nullOutputStream()))
                .as("the start and the end")
                .isBetween(9L * MB, 34L * MB);
        assertThat(logs.waitFor()).isZero();
        assertThat(works.tickets())
                .extracting(ticket -> ticket.path("project").asText() + " "
                        + ticket.path("state").asText())
                .containsExactlyInAnyOrder("shop failed", "shop pr_open", "claude pr_open");
        assertThat(works.sluice("explain", "T-1", "--project", "shop").ok())
                .contains("my last words")
                .hasSizeLessThan(100_000);
    }

    @Test
    void anInputPastItsLimitIsRefusedByNameAndTheOtherTicketsGoOn() throws Exception {
        Works works = new Works(folder, """
                if [ "$SLUICE_TICKET" = T-1 ]; then dd if=/dev/zero of="$SLUICE_ANSWER" bs=1048576 seek=2048 count=1; exit; fi
                """);
        works.configure("webhooks: {port: 0}\n" + SHOP + """
                    retry: {max: 0}
                  hooked:
                    enabled: false
                    repo: .
                    board: {type: linear, team: ENG, label: sluice, token: made-up-token, webhookSecret: made-up-secret}
                    forge: {type: github, repository: acme/shop, token: made-up-token, webhookSecret: made-up-secret}
                """);
        Files.writeString(folder.resolve("full.md"), "x".repeat(MB));
        Files.writeString(folder.resolve("nearly.md"), "x".repeat(MB - 100));
        works.sluice("add", "Answers with 2 GB").ok();
        works.sluice("add", "Is over the limit with its title", "--body-file", "full.md")
                .ok();
        works.sluice("add", "Is just within it", "--body-file", "nearly.md").ok();

        Running run = processes.startJar(folder, "run");
        Works.awaitLine(run, "Sluice is running");
        List<Integer> statuses = deliverAtOnce(run, 12, 25 * MB);
        List<Integer> tooLarge = deliverAtOnce(run, 1, 25 * MB + 1);
        Works.awaitLine(run, "waits for a person to merge it");
        Works.awaitLine(run, "so the ticket needs a person");

        assertThat(statuses).as("read in full, and found unsigned").containsOnly(401);
        assertThat(tooLarge).containsOnly(413);
        assertThat(run.err())
                .contains(
                        "T-2 is skipped, because its text is over 1 MB", "larger than 25 MB", "over the limit of 1 MB")
                .doesNotContain("OutOfMemory");
        assertThat(works.tickets())
                .extracting(ticket ->
                        ticket.path("key").asText() + " " + ticket.path("state").asText())
                .containsExactlyInAnyOrder("T-1 failed", "T-3 pr_open");
    }

    @Test
    void aFileLargerThanTheHeapIsRefusedAsConfigurationAndAsATicketsText() throws Exception {
        new Works(folder, "").configure(SHOP);
        try (var huge = new RandomAccessFile(folder.resolve("huge").toFile(), "rw")) {
            huge.setLength(2048L * MB);
        }

        assertThat(processes
                        .startJar(folder, "status", "--config", "huge")
                        .finish()
                        .failed(2))
                .contains("huge is larger than 1 MB");
        assertThat(processes
                        .startJar(folder, "add", "A change", "--body-file", "huge")
                        .finish()
                        .failed(2))
                .contains("huge is larger than 1 MB");
    }

    @Test
    void aFullDiskIsReportedAndWorkGoesOnOnceThereIsRoom() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        assumeTrue(canMount(), "needs unshare, and the right to mount a tmpfs in a namespace of its own");
        Works works = new Works(folder, "while [ -e \"$here/hold\" ]; do sleep 0.1; done");
        Path hold = Files.createFile(folder.resolve("hold"));
        works.configure("state: disk/state\n" + SHOP + "    retry: {timeout: [1s], schemaInvalid: [1s]}\n");
        IntStream.range(0, 3).forEach(number -> works.sluice("add", "A change").ok());
        Running run = processes.start(onASmallDisk(processes.jar(folder, "run")));
        Path seenByTheJar = Path.of("/proc/" + run.process().pid() + "/root" + disk.toRealPath());
        try {
            await().atMost(Shop.PATIENCE).until(() -> works.calls().size() == 2);
            fill(seenByTheJar.resolve("filler"));
        } finally {
            Files.delete(hold);
        }

        Works.awaitLine(run, "disk is full");
        await().atMost(Shop.PATIENCE).until(() -> endedJobs(seenByTheJar) == 2);
        assertThat(works.calls()).hasSize(2);
        Files.delete(seenByTheJar.resolve("filler"));

        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(Files.readAllLines(run.outFile()))
                        .filteredOn(line -> line.contains("waits for a person to merge it"))
                        .as(run.err())
                        .hasSize(3));
        assertThat(run.err()).doesNotContain("\tat ");
    }

    @Test
    void anAnswerThatAFullDiskRefusesIsKeptAndTheChatsAreTold() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        assumeTrue(canMount(), "needs unshare, and the right to mount a tmpfs in a namespace of its own");
        Works works = new Works(folder, """
                if [ -e work.txt ]; then verdict=pass; else verdict=done; echo work >work.txt; fi
                touch "$here/worked"
                while [ -e "$here/hold" ]; do sleep 0.1; done
                seq 5000
                echo '{"type":"result","subtype":"success","is_error":false,"structured_output":{"verdict":"'$verdict'"}}'
                touch "$here/answered"
                exit
                """);
        Path hold = Files.createFile(folder.resolve("hold"));
        try (SlackSimulator slack = new SlackSimulator(Clock.systemUTC())) {
            works.configure("state: disk/state\n" + SHOP.replace("type: command", "type: claude")
                    + "    slack: {webhook: '" + slack.webhook() + "'}\n");
            works.sluice("add", "A change").ok();
            Running run = processes.start(onASmallDisk(processes.jar(folder, "run")));
            Path seenByTheJar = Path.of("/proc/" + run.process().pid() + "/root" + disk.toRealPath());
            try {
                await().atMost(Shop.PATIENCE).until(() -> Files.exists(folder.resolve("worked")));
                fill(seenByTheJar.resolve("filler"));
            } finally {
                Files.delete(hold);
            }
            await().atMost(Shop.PATIENCE).until(() -> Files.exists(folder.resolve("answered")));
            await().atMost(Shop.PATIENCE).until(() -> !slack.messages().isEmpty());

            Files.delete(seenByTheJar.resolve("filler"));

            Works.awaitLine(run, "waits for a person to merge it");
            assertThat(works.stages("shop", "T-1")).containsExactly("develop", "review");
            assertThat(slack.messages()).singleElement().asString().contains("disk is full");
        }
    }

    private static long endedJobs(Path disk) {
        return Disk.children(disk.resolve("state/projects/shop/jobs")).stream()
                .filter(branch -> Files.isSymbolicLink(branch.resolve("1/ending")))
                .count();
    }

    private boolean canMount() throws InterruptedException {
        try {
            return onASmallDisk(new ProcessBuilder("true").directory(folder.toFile()))
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noUnshare) {
            return false;
        }
    }

    /** The mount is the command's alone, starts as a copy of the folder that it hides, and ends with the command. */
    private static ProcessBuilder onASmallDisk(ProcessBuilder builder) {
        List<String> command = new ArrayList<>(List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "tar cf disk.tar disk && mount -t tmpfs -o size=16m none disk && tar xf disk.tar && exec \"$@\"",
                "sh"));
        command.addAll(builder.command());
        return builder.command(command);
    }

    private static void fill(Path file) {
        assertThatThrownBy(() -> Files.write(file, new byte[17 * MB])).hasMessageContaining("No space left");
    }

    /** In chunks, so that the listener can't tell a body's size beforehand. */
    private static List<Integer> deliverAtOnce(Running run, int deliveries, int bytes) throws IOException {
        Matcher port = Pattern.compile("webhooks on port (\\d+)").matcher(run.err());
        assertThat(port.find()).isTrue();
        byte[] body = new byte[bytes];
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port.group(1) + "/webhooks/github"))
                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                .build();
        List<CompletableFuture<HttpResponse<Void>>> replies = Stream.generate(
                        () -> client.sendAsync(request, BodyHandlers.discarding()))
                .limit(deliveries)
                .toList();
        return replies.stream().map(reply -> reply.join().statusCode()).toList();
    }
}
