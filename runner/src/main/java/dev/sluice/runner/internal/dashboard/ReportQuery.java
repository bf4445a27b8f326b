package dev.sluice.runner.internal.dashboard;

import java.util.Optional;

/**
 * What the report's address asks for.
 *
 * @param since as it was typed
 * @param inTokens whether the charts measure tokens, though there are dollars
 */
record ReportQuery(String since, Optional<String> project, boolean inTokens) {
    ReportQuery withSince(String other) {
        return new ReportQuery(other, project, inTokens);
    }

    ReportQuery withProject(Optional<String> other) {
        return new ReportQuery(since, other, inTokens);
    }

    ReportQuery withTokens(boolean other) {
        return new ReportQuery(since, project, other);
    }

    String link() {
        return "/report?since=" + Links.encode(since)
                + project.map(name -> "&project=" + Links.encode(name)).orElse("")
                + (inTokens ? "&unit=tokens" : "");
    }
}
