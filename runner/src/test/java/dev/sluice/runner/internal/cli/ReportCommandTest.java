package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @Test
    void reportsAndBacksUpANightsWork(@TempDir Path dir) throws IOException {
        Shop shop = new Shop(dir);
        shop.configure();
        Files.writeString(shop.file("sluice.yaml"), """
                  blog:
                    repo: .
                    branchPrefix: blog/
                    sandbox: {enabled: false}
                    agent: {type: command, command: [../agent.sh]}
                """, StandardOpenOption.APPEND);
        assertThat(shop.sluice("backup", "early.db").failed(1)).contains("nothing to back up yet");
        assertThat(shop.sluice("report", "--since", "soon").failed(2)).contains("'soon' is no period", "7d");
        assertThat(shop.file(".sluice")).doesNotExist();
        assertThat(shop.sluice("report").ok())
                .contains("Nothing needs a person", "Nothing finished in this period", "No job ended in this period")
                .doesNotContain("$");

        shop.sluice("add", "Add a basket", "-p", "shop").ok();
        shop.sluice("run", "--until-idle").ok();
        JsonNode waiting = shop.sluice("report", "--json").json();
        assertThat(waiting.at("/needsPerson/0/key").asText()).isEqualTo("T-1");
        assertThat(waiting.path("finished")).isEmpty();
        assertThat(shop.sluice("report").ok()).containsPattern("shop +T-1 +Add a basket .*merge");

        shop.sluice("merge", "T-1").ok();
        shop.sluice("run", "--until-idle").ok();
        JsonNode merged =
                shop.sluice("report", "--json", "--since", "yesterday").json();
        assertThat(merged.at("/finished/0/project").asText()).isEqualTo("shop");
        assertThat(merged.at("/finished/0/outcome").asText()).isEqualTo("merged");
        assertThat(merged.path("needsPerson")).isEmpty();
        assertThat(merged.path("costUsd")).isEqualTo(shop.firstTicket().path("costUsd"));
        assertThat(shop.sluice("report", "-p", "Shop").ok())
                .contains("Cost: $0.50 in 2 jobs", "First-pass review rate: 100%")
                .containsPattern("agent.sh +\\$0.50 +2");
        assertThat(shop.sluice("report", "--json", "-p", "blog")
                        .json()
                        .path("costUsd")
                        .asDouble())
                .isZero();

        assertThat(shop.sluice("backup", "../copy.db").ok())
                .contains(dir.resolve("copy.db").toString());
        assertThat(shop.sluice("backup", "../copy.db").failed(2)).contains("already exists");
    }
}
