package dev.sluice.runner.internal.dashboard;

import static dev.sluice.runner.internal.dashboard.Browser.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Failure;
import dev.sluice.port.ModelUse;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportBrowserTest extends InBrowser {

    @Test
    void theReportFollowsTheWorkAndThePeriodCanBeChosen() {
        site = Served.pipeline(dir);
        browser.open(site.link("/report"));
        browser.awaitText("#report-days", "No job ended in this period");

        String key = site.add("Add a basket " + MARKUP, "Todo");
        site.answer(key, Stage.DEVELOP, Puppet.costing(1.25, Puppet.develops()));
        browser.awaitText("#report-stages", "not yet known");
        site.answer(
                key,
                Stage.REVIEW,
                call -> Puppet.says(Verdict.PASS).run(call).toBuilder()
                        .tokens(12_000)
                        .addModels(ModelUse.of(MARKUP))
                        .build());
        browser.awaitText("#report-needs", "merge");
        site.sluice.localForge(Rig.PROJECT).merge(1);
        site.answer(site.add("Show prices", "Todo"), Stage.DEVELOP, Puppet.fails(Failure.AGENT_ERROR));
        browser.awaitText("#report-finished", "Add a basket " + MARKUP);
        browser.awaitText("#report-needs", "it went wrong");

        assertThat(browser.texts("#total-cost b, #total-first-pass b")).containsExactly("$1.25", "100%");
        assertThat(browser.texts("#report-models tbody tr:last-child > *"))
                .containsExactly(MARKUP, "", "no price", "12K", "1");
        assertThat(browser.texts("#report-days figcaption span")).containsExactly("develop");
        browser.click("#in-tokens");
        browser.awaitText("#report-days figcaption", "review");

        browser.click("#since-all");
        browser.awaitText("#period", "of all time");
        browser.click("#since");
        browser.type("soon" + Browser.ENTER);
        Rig.until(() -> browser.run("return document.getElementById('since').validationMessage")
                .asText()
                .contains("'soon' is no period"));
        browser.run("document.getElementById('since').select()");
        browser.type("0s" + Browser.ENTER);
        browser.awaitText("#report-finished", "Nothing finished in this period");
        browser.call("/back", Map.of());
        browser.awaitText("#report-finished", "Add a basket");

        browser.call(
                "/goog/cdp/execute",
                Map.of(
                        "cmd",
                        "Emulation.setDeviceMetricsOverride",
                        "params",
                        Map.of("width", 375, "height", 800, "deviceScaleFactor", 1, "mobile", false)));
        assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(375);
        assertThat(browser.run("return window.ran").isNull()).isTrue();
        browser.click("#report-finished .entries li > a");
        browser.awaitText("h1", "Add a basket");

        assertThat(site.get("/api/report?since=7d&project=SHOP").body()).contains("\"costUsd\":1.25");
        assertThat(site.get("/api/report?since=soon").statusCode()).isEqualTo(400);
        assertThat(site.get("/api/report?project=blog").statusCode()).isEqualTo(404);
        assertThat(Served.send(site.anonymous("/api/report")).statusCode()).isEqualTo(401);
    }
}
