package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LensTest extends ShopTest {
    @Test
    void aProjectsLensKeepsAChangeFromMergingUntilItsFindingIsMended() throws IOException {
        shop.project.putLenses(
                "changelog", Files.writeString(shop.dir.resolve("changelog.md"), "Is it in the changelog?"));
        shop.always(Stage.REFUTE, job -> Answer.of(Verdict.CONFIRMED));
        shop.always(
                Stage.REVIEW,
                job -> job.lens().equals(Optional.of("changelog"))
                                && !Files.exists(job.worktree().resolve("CHANGELOG.md"))
                        ? Answer.builder()
                                .verdict(Verdict.FAIL)
                                .addFindings(new Finding("No entry for the basket", "", true))
                                .build()
                        : Answer.of(Verdict.PASS));
        shop.always(
                Stage.DEVELOP,
                job -> Shop.write(
                        job,
                        job.prompt().contains("No entry for the basket") ? "CHANGELOG.md" : "basket.txt",
                        "Basket\n"));

        String key = shop.run("Add a basket");

        shop.assertDone(key);
        assertThat(shop.repo.files("main")).contains("basket.txt", "CHANGELOG.md");
        assertThat(shop.prompts(Stage.REVIEW))
                .hasSize(4)
                .filteredOn(prompt -> prompt.contains("Is it in the changelog?"))
                .hasSize(2);
    }
}
