package dev.sluice.runner.internal.dashboard;

import gg.jte.html.HtmlContent;

/** Renders people's and agents' Markdown. Their own markup stays text. */
final class Markdown {
    private Markdown() {}

    static HtmlContent of(String text) {
        return output -> output.writeUserContent(text);
    }
}
