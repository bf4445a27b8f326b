package dev.sluice.runner.internal.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.Report;
import dev.sluice.runner.Report.Cost;
import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.Report.FirstPass;
import dev.sluice.runner.Report.Share;
import dev.sluice.runner.Report.Spread;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The one JSON form of a report, for {@code report --json} and for HTTP. */
public final class ReportJson {
    private ReportJson() {}

    public static ObjectNode of(Report report) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("since", report.since().toString())
                .put("until", report.until().toString());
        endings(json.putArray("finished"), report.finished());
        endings(json.putArray("canceled"), report.canceled());
        json.set("needsPerson", TicketJson.of(report.needsPerson()));
        ArrayNode troubles = json.putArray("troubles");
        report.troubles()
                .forEach(trouble -> troubles.addObject()
                        .put("project", trouble.project())
                        .put("text", trouble.text())
                        .put("since", trouble.since().toString())
                        .put("needsPerson", trouble.needsPerson()));
        cost(json, report.cost());
        ArrayNode days = json.putArray("costByDay");
        report.costByDay()
                .forEach(day -> cost(days.addObject().put("day", day.date().toString()), day.cost()));
        ArrayNode tickets = json.putArray("costByTicket");
        report.costByTicket().forEach(it -> cost(ticket(tickets, it.project(), it.key(), it.title()), it.cost()));
        shares(json.putArray("costByStage"), "stage", report.costByStage());
        shares(json.putArray("costByModel"), "model", report.costByModel());
        json.set("timeToMerge", report.timeToMerge().map(ReportJson::spread).orElse(null));
        FirstPass reviews = report.firstPass();
        json.putObject("firstPass")
                .put("reviewed", reviews.reviewed())
                .put("passed", reviews.passed())
                .put(
                        "rate",
                        reviews.reviewed() == 0
                                ? null
                                : Double.valueOf((double) reviews.passed() / reviews.reviewed()));
        return json;
    }

    private static void endings(ArrayNode array, List<Ending> endings) {
        for (Ending ending : endings) {
            ticket(array, ending.project(), ending.key(), ending.title())
                    .put("outcome", ending.outcome().name().toLowerCase(Locale.ROOT))
                    .put("at", ending.at().toString())
                    .put("reason", ending.reason().orElse(null))
                    .put("pr", ending.pullRequest().map(PullRequest::number).orElse(null))
                    .put("prUrl", ending.pullRequest().flatMap(PullRequest::url).orElse(null))
                    .put(
                            "secondsToMerge",
                            ending.timeToMerge().map(Duration::toSeconds).orElse(null))
                    .put("tokens", ending.spend().tokens())
                    .put("costUsd", dollars(ending.spend().usd()));
        }
    }

    private static ObjectNode ticket(ArrayNode array, String project, String key, String title) {
        return array.addObject().put("project", project).put("key", key).put("title", title);
    }

    private static void shares(ArrayNode array, String name, List<Share> shares) {
        shares.forEach(share -> cost(array.addObject().put(name, share.name()), share.cost()));
    }

    private static void cost(ObjectNode json, Cost cost) {
        json.put("costUsd", dollars(cost.spend().usd()))
                .put("tokens", cost.spend().tokens())
                .put("jobs", cost.jobs())
                .put("unpricedJobs", cost.unpricedJobs())
                .put("unpricedTokens", cost.unpricedTokens())
                .put("silentJobs", cost.silentJobs())
                .put("runningJobs", cost.runningJobs());
    }

    private static ObjectNode spread(Spread times) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("count", times.count())
                .put("shortestSeconds", times.shortest().toSeconds())
                .put("lowerQuartileSeconds", times.lowerQuartile().toSeconds())
                .put("medianSeconds", times.median().toSeconds())
                .put("upperQuartileSeconds", times.upperQuartile().toSeconds())
                .put("longestSeconds", times.longest().toSeconds());
    }

    /** Without the noise that adding up leaves in the last digits. */
    private static double dollars(double usd) {
        return Math.rint(usd * 1e9) / 1e9;
    }
}
