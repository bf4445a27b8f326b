package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.MergeOptions;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class ReviewBrowserTest extends InBrowser {
    private static final String MARKUP = "<img src=x onerror='window.ran = true'>";
    private static final String SECRET = "a-listed-value";
    private static final String PAGE = "/tickets/shop/T-1";

    /** The figures of the docs. */
    private static final String TIMING = """
            const timed = async (work) => { const start = performance.now(); await work(); return Math.round(performance.now() - start); };
            const get = async (address) => (await fetch(address)).text();
            Promise.all([import('/assets/page.js'), get(location.pathname)]).then(async ([{ update }, page]) => arguments[0]({
              kilobytes: Math.round(page.length / 1024),
              firstLoadMs: Math.round(performance.getEntriesByType('navigation')[0].duration),
              refetchMs: await timed(() => get(location.pathname)),
              updateMs: await timed(() => update(page)),
              fileMs: await timed(() => get(document.querySelector('.files').dataset.files + 500)),
            }));
            """;

    @Test
    void aChangeIsReviewedAndItsMarkupStaysTextAndItsSecretHiddenEvenAfterTheMerge() {
        String check = "printf '\\033[31m10%%\\r%s\\033[0m\\n' \"" + MARKUP + "\"; exit 1";
        site = new Served(
                dir,
                new LocalDesk(),
                project -> project.checkCommand(check)
                        .agentProgram(AgentProgram.builder()
                                .type(AgentProgram.Type.COMMAND)
                                .addCommand("false")
                                .addEnv("TEST_PASSED")
                                .build()));
        String opening = "/*\n" + " * More\n".repeat(20);
        site.rig.repo.commit("main", "cart.js", opening + " * return old\n */\nlet token = '" + SECRET + "';\n");
        String key = site.add("Basket", "Todo");
        site.answer(key, Stage.DEVELOP, job -> {
            Files.writeString(job.worktree().resolve("cart.js"), opening + " * return new\n */\nlet token = env();\n");
            Files.writeString(job.worktree().resolve(MARKUP + ".html"), MARKUP + "\n");
            return Answer.builder()
                    .verdict(Verdict.DONE)
                    .text(MARKUP + "\n\n" + "Much was done. ".repeat(300) + "**The end**")
                    .build();
        });
        site.answer(
                key,
                Stage.REVIEW,
                job -> Answer.builder()
                        .verdict(Verdict.FAIL)
                        .text("I read " + MARKUP)
                        .addFindings(
                                new Finding("Wordy", "See cart.js:2", false),
                                new Finding(MARKUP, MARKUP, true, Optional.of("cart.js"), OptionalInt.of(24)))
                        .build());
        browser.open(site.link(PAGE));

        browser.awaitText("#findings .said", "I read " + MARKUP);
        assertThat(browser.texts("#findings .finding .state")).containsExactly("Blocking", "Minor");
        assertThat(browser.texts(".summary strong")).containsExactly("The end");
        for (String place : List.of(".summary p", ".path", ".added .code", ".lines .finding h3", ".lines .finding p")) {
            browser.awaitText(place, MARKUP);
        }
        assertThat(browser.texts("tr:has([data-n='24']) + tr .finding .state")).containsExactly("Blocking");
        assertThat(browser.texts("tr:has([data-n='2']) + tr .finding .state")).containsExactly("Minor");
        browser.awaitText(".added .hljs-comment", "return");
        assertThat(browser.texts(".added .hljs-keyword")).containsExactly("let");
        browser.awaitText(".removed .code", "let token = '$TEST_PASSED';");
        String diff = site.sluice.change(Rig.PROJECT, key).diff().orElseThrow().id();
        assertThat(site.get(PAGE + "/diffs/" + diff + "/patch").body())
                .contains("$TEST_PASSED")
                .doesNotContain(SECRET);

        site.answer(key, Stage.DEVELOP, Puppet.writes("fix.txt", "fixed\n"));
        site.answer(key, Stage.REVIEW, Puppet.says(Verdict.PASS));
        browser.awaitText("#checks .trouble .output", "The check exited");
        assertThat(browser.texts("#checks .output").get(0)).startsWith(MARKUP + "\n");
        browser.click("#since-review");
        browser.awaitText("#changes", "Only what has changed");
        assertThat(browser.texts(".path")).containsExactly("fix.txt");

        site.sluice
                .localForge(Rig.PROJECT)
                .merge(1, MergeOptions.builder().force(true).build());
        browser.awaitText("#review header", "merged");
        browser.click("#all-changes");
        for (String place : List.of(".summary p", ".path", "#checks .output")) {
            browser.awaitText(place, MARKUP);
        }
        browser.assertNoMarkupTookEffect();
    }

    @Test
    void aThousandFilesLoadOnDemandAndOutlastARefresh() {
        site = Served.pipeline(dir);
        String key = site.add("Many", "Todo");
        site.answer(key, Stage.DEVELOP, job -> {
            for (int i = 1000; i < 2000; i++) {
                Files.writeString(job.worktree().resolve("part" + i + ".scala"), ("val n = " + i + "\n").repeat(50));
            }
            return Answer.of(Verdict.DONE);
        });
        site.answer(
                key,
                Stage.REVIEW,
                job -> Answer.builder()
                        .verdict(Verdict.PASS)
                        .addFindings(new Finding("Far down", "part1900.scala:40", false))
                        .build());
        site.awaitState(key, "pr_open");
        browser.open(site.link(PAGE));
        assertThat(browser.texts(".file")).hasSize(1000);
        assertThat(browser.texts(".lines")).isEmpty();

        browser.click("#file-filter");
        browser.type("PART177");
        browser.awaitText(".tools", "10 of 1000");
        browser.click(".file[data-file='777'] > summary");
        browser.awaitText(".lines .hljs-number", "1777");
        browser.run("getSelection().selectAllChildren(document.querySelector('.code')); scrollBy(0, 200)");
        String reading =
                "return getSelection() + ' ' + Math.round(document.querySelector('.code').getBoundingClientRect().top)";
        String before = browser.run(reading).asText();

        browser.run("addEventListener('sluice:updated', () => window.updated = true, true)");
        site.add("Another", "Backlog");
        Rig.until(() -> browser.run("return window.updated === true").asBoolean());

        assertThat(browser.run(reading).asText()).startsWith("val n = 1777 ").isEqualTo(before);
        assertThat(browser.texts(".file:not([hidden])")).hasSize(10);

        browser.run("document.querySelector('#findings a[data-file]').click()");
        browser.awaitText(".file[data-file='900'] .finding:focus", "Far down");
        assertThat(browser.texts(".lines")).hasSize(2);
        System.out.println(
                "1,000 files: " + browser.call("/execute/async", Map.of("script", TIMING, "args", List.of())));
        browser.assertNoMarkupTookEffect();
    }
}
