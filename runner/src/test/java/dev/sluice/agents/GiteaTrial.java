package dev.sluice.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.simulators.gitea.GiteaMirror;
import dev.sluice.simulators.gitea.GiteaRepository;
import dev.sluice.simulators.gitea.GiteaServer;
import dev.sluice.simulators.gitea.GiteaUser;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Shell;
import dev.sluice.testkit.BareRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A team's repository on the real Gitea, with two tickets, and what the team and its CI do while Sluice works on them. */
final class GiteaTrial {
    /** What the agent does when it is asked to develop: the next thing that the worktree lacks. */
    static final String WORK = """
            if grep -q '^<<<<<<<' cart.txt; then printf 'theirs\\nours\\n' >cart.txt
            elif [ ! -e icon.bin ]; then cat logo.bin >icon.bin; echo icon >>icon.bin; echo ours >cart.txt
            elif [ ! -e test.txt ]; then echo mended >test.txt
            elif [ ! -e total.txt ]; then echo total >total.txt
            else echo checkout >checkout.txt
            fi""";

    final GiteaRepository repository;

    private final Path folder;
    private final GiteaUser owner;
    private final GiteaMirror mirror;
    private final Set<String> checked = new HashSet<>();

    /** The second ticket depends on the first. */
    GiteaTrial(Path folder, String start, String... otherColumns) {
        Programs.require("git-lfs");
        this.folder = folder;
        repository = GiteaRepository.withCommit();
        owner = repository.owner();
        mirror = new GiteaMirror(repository, folder.resolve("mirror.git"));
        inClone("first", """
                git lfs track '*.bin'; echo logo >logo.bin; echo empty >cart.txt
                git add -A; git -c user.name=Owner -c user.email=owner@example.com commit -m Begin; git push
                """);
        repository.protect(Map.of(
                "required_approvals", 1,
                "enable_status_check", true,
                "status_check_contexts", List.of("ci"),
                "block_on_rejected_reviews", true,
                "block_on_outdated_branch", true));
        repository.defineLabel("sluice", false);
        repository.defineColumns(start);
        repository.defineColumns(otherColumns);
        repository.file(owner, "Add a cart", "", "sluice", "status/" + start);
        repository.file(owner, "Add a checkout", "", "sluice", "status/" + start);
        repository.block(2, repository, 1);
    }

    /** The project's board or forge, with these further keys. */
    String service(String more) {
        return "{type: gitea, endpoint: '%s', repository: %s, token: $GITEA_TOKEN%s}"
                .formatted(repository.endpoint(), repository.name(), more);
    }

    /** Takes the first pull request through red CI, a request for changes and a conflict, and approves it. */
    void reworkAndApproveFirst(BooleanSupplier settled) {
        runCiUntil("CI is green", () -> isGreenWith(3, "test.txt", "mended") && settled.getAsBoolean());
        repository.review(owner, 3, "REQUEST_CHANGES", "Show the total", Map.of("cart.txt", "Under this line"));
        runCiUntil("the change is made", () -> isGreenWith(3, "total.txt", "total") && settled.getAsBoolean());
        mirror.commit("main", "cart.txt", "theirs\n");
        runCiUntil(
                "the conflict is resolved", () -> isGreenWith(3, "cart.txt", "theirs\nours") && settled.getAsBoolean());
        assertThat(owner.get(repository.at("/pulls?state=all")))
                .singleElement()
                .matches(pull -> !pull.path("merged").asBoolean());
        repository.review(owner, 3, "APPROVED", "", Map.of());
    }

    /** The owner also has its merge close the issue, before the card is in Done. */
    void approveSecond() {
        runCiUntil("the second ticket is ready", () -> isGreenWith(4, "checkout.txt", "checkout"));
        owner.patch(
                repository.at("/pulls/4"),
                Map.of("body", "Closes #2\n\n" + repository.pull(4).path("body").asText()));
        repository.review(owner, 4, "APPROVED", "", Map.of());
    }

    void awaitColumn(long issue, String column) {
        runCiUntil("#" + issue + " is in " + column, () -> isIn(issue, column));
    }

    boolean isIn(long issue, String column) {
        return repository.labels(issue).contains("status/" + column);
    }

    /** The prompts are those of each call to develop. */
    void assertDelivered(List<String> prompts) {
        assertThat(prompts).hasSize(5);
        assertThat(prompts.get(1)).contains("test.txt is missing");
        assertThat(prompts.get(2)).contains("Show the total", "cart.txt:1", "Under this line");
        assertThat(prompts.get(4)).contains("Add a checkout");

        assertThat(inClone("last", "cat cart.txt test.txt total.txt checkout.txt icon.bin"))
                .isEqualTo("theirs\nours\nmended\ntotal\ncheckout\nlogo\nicon");
        BareRepository git = mirror.fetch();
        assertThat(git.run("log", "--format=%s", "main").lines().toList())
                .hasSize(5)
                .first()
                .asString()
                .contains("Add a checkout");
        String oid = git.run("show", "main:icon.bin").replaceFirst("(?s).*oid sha256:(\\w+).*", "$1");
        assertThat(GiteaServer.shared().lfsObject(oid)).hasContent("logo\nicon\n");
        for (long issue : List.of(1L, 2L)) {
            assertThat(repository.labels(issue)).containsExactlyInAnyOrder("sluice", "status/Done");
            assertThat(repository.comments(issue))
                    .doesNotHaveDuplicates()
                    .anyMatch(text -> text.contains("/pulls/" + (issue + 2)));
        }
    }

    Set<String> branches() {
        return mirror.fetch().branches().keySet();
    }

    /** Looks at every file under a folder, the database and git's configuration included. */
    void assertTokenIsNowhereIn(Path sluices) throws IOException {
        String token = repository.bot().token();
        String basic = Base64.getEncoder().encodeToString(("sluice:" + token).getBytes(UTF_8));
        try (Stream<Path> files = Files.walk(sluices)) {
            assertThat(files.filter(Files::isRegularFile))
                    .anyMatch(file -> file.toString().endsWith(".db"))
                    .allSatisfy(file -> assertThat(new String(Files.readAllBytes(file), UTF_8))
                            .as("%s", file)
                            .doesNotContain(token, basic));
        }
    }

    /** CI passes a commit only if it has test.txt. */
    private void runCiUntil(String what, BooleanSupplier reached) {
        await(what)
                .atMost(AgentLab.PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    for (JsonNode pull : owner.get(repository.at("/pulls"))) {
                        String head = pull.at("/head/sha").asText();
                        if (checked.add(head)) {
                            boolean passes = mirror.fetch().files(head).contains("test.txt");
                            repository.report(
                                    head, "ci", passes ? "success" : "failure", passes ? "" : "test.txt is missing");
                        }
                    }
                    return reached.getAsBoolean();
                });
    }

    private boolean isGreenWith(long number, String file, String content) {
        BareRepository git = new BareRepository(folder.resolve("mirror.git"));
        return owner.get(repository.at("/pulls"))
                .valueStream()
                .filter(pull -> pull.path("number").asLong() == number)
                .map(pull -> pull.at("/head/sha").asText())
                .anyMatch(head -> checked.contains(head)
                        && git.files(head).contains(file)
                        && git.run("show", head + ":" + file).equals(content));
    }

    private String inClone(String name, String script) {
        return Shell.run(
                folder,
                Map.of("HOME", folder.toString(), "URL", repository.ownersUrl()),
                "{ git lfs install --skip-repo; git clone \"$URL\" %s; cd %s; git lfs install; } >/dev/null 2>&1\n"
                                .formatted(name, name)
                        + script);
    }
}
