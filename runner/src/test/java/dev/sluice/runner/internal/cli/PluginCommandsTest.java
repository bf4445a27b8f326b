package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.PluginJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class PluginCommandsTest {
    private Shop shop;

    @BeforeEach
    void openShop(@TempDir Path folder) throws IOException {
        shop = new Shop(folder);
        shop.configurePlugin();
    }

    @Test
    @Timeout(120)
    void aPluginsTicketIsShownAndSteeredLikeAnyOther() {
        assertThat(shop.sluice("doctor").ok()).contains("Ready to run.").doesNotContain("shop checks");
        shop.sluice("add", "Write the guide").ok();
        assertThat(shop.sluice("cards").ok()).contains("Drafts");
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.sluice("status").ok()).contains("signing", "To sign", "a person's approval");
        assertThat(shop.sluice("explain", "T-1", "--rows").ok()).contains("sluice approve T-1: leads to shipped");
        shop.sluice("logs", "T-1", "--follow").ok();
        assertThat(shop.sluice("stop", "--all").ok()).contains("No ticket is being worked on.");
        assertThat(shop.sluice("approve", "T-1").ok()).startsWith("Approved T-1.");
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.sluice("status").ok()).contains("shipped", "Published");
    }

    @Test
    @Timeout(120)
    void aPluginsTaskGoesByItsNameInTheConfigurationAndTheLogs() throws IOException {
        PluginJar.write(
                shop.file("plugins/docs.jar"),
                "Docs",
                "return dev.sluice.testing.SignOff.named(policy, \"docs\","
                        + " Task.like(dev.sluice.port.Stage.PREVALIDATE, \"triage\", \"Sort {{kye}}.\"));",
                entries -> {});
        assertThat(shop.sluice("doctor").out()).contains("the triage prompt uses the unknown variable 'kye'");

        Files.writeString(shop.file("triage.md"), "Is {{key}} about the docs?");
        shop.configure("workflow: docs", "prompts: {Triage: triage.md}");
        Files.writeString(shop.file("sluice.yaml"), "plugins: [plugins]\n", StandardOpenOption.APPEND);
        assertThat(shop.sluice("doctor").ok()).contains("the templates are sound");
        shop.sluice("add", "Write the guide").ok();
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.agent.resolveSibling("prevalidate.prompt")).content().contains("Is T-1 about the docs?");
        assertThat(shop.sluice("logs", "T-1").ok()).contains("== job 1: triage, started");
    }

    @Test
    @Timeout(120)
    void aPluginsWorkflowIsDrawnInEveryFormat() {
        assertThat(shop.sluice("diagram", " Docs").ok())
                .contains("stateDiagram", "signing", "approved")
                .isEqualTo(shop.sluice("diagram").ok());
        assertThat(shop.sluice("diagram", "docs", "--format", "dot", "--detail").ok())
                .contains("digraph", "says approve");
        assertThat(shop.sluice("diagram", "docs", "--format", "grid").ok())
                .contains(
                        "| From | To INBOX | To SIGNING | To SHIPPED | To SHELVED | To STUCK |",
                        "| asked again | approved |");
        assertThat(shop.sluice("diagram", "dogs").failed(2)).contains("pipeline, lifecycle or docs");
        assertThat(shop.sluice("check", "docs").ok()).contains("Every property holds");
        assertThat(shop.sluice("check", "dogs").failed(2)).contains("pipeline, lifecycle or docs");
    }

    @Test
    void aBundledWorkflowIsDrawnWhateverIsWrongWithThePlugins() throws IOException {
        Files.writeString(shop.file("plugins/docs.jar"), "cut short");

        assertThat(shop.sluice("diagram", "pipeline").ok()).contains("pr_open");
        assertThat(shop.sluice("diagram", "docs").failed(2)).contains("isn't a jar");
    }
}
