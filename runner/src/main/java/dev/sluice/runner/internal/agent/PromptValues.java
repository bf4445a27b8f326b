package dev.sluice.runner.internal.agent;

import dev.sluice.port.Lens;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.internal.Prose;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The variables of one prompt. Each is always there, and empty if it doesn't apply. */
final class PromptValues {
    private static final int DIFF_BYTES = 200_000;
    private static final int SECTION_CHARACTERS = 100_000;
    private static final int OUTPUT_CHARACTERS = 20_000;

    private final Fences fences = new Fences();
    private final Map<String, Object> values = new TreeMap<>();

    private PromptValues() {}

    static Map<String, Object> of(Project project, Briefing briefing) {
        PromptValues prompt = new PromptValues();
        prompt.addTicket(briefing);
        prompt.addFeedback(briefing);
        prompt.addChange(briefing);
        prompt.addProject(project, briefing);
        return prompt.values;
    }

    private void addTicket(Briefing briefing) {
        JobOrder order = briefing.order();
        Brief brief = order.brief();
        values.put("mark", fences.mark());
        values.put("stage", order.stage().key());
        values.put("task", order.name());
        values.put("key", brief.key());
        values.put("title", brief.title());
        values.put("body", brief.body());
        values.put("mayAsk", order.stage().verdicts().contains(Verdict.NEEDS_HUMAN));
        values.putAll(PromptBackground.of(briefing.surroundings(), order, fences));
        String background = Templates.render("parts/background", values).strip();
        values.put("background", background);
        // The background is a part of the one variable, so that no template that shows the ticket can lose it.
        values.put(
                "ticket", Prose.paragraphs(fences.around("ticket", brief.title() + "\n\n" + brief.body()), background));
        values.put("branch", briefing.branch());
        values.put("base", briefing.base());
        section("plan", order.plan().orElse(""));
    }

    private void addFeedback(Briefing briefing) {
        JobOrder order = briefing.order();
        section("history", order.history().orElse(""));
        values.put("sentBack", order.sentBack());
        section("guidance", numbered(order.guidance().stream()));
        section("threads", numbered(briefing.threads().stream()));
        section(
                "findings",
                numbered(order.findings().stream()
                        .map(finding -> (finding.blocking() ? "[blocking] " : "[not blocking] ") + finding.title()
                                + finding.place()
                                        .map(place -> " (" + place + ")")
                                        .orElse("") + "\n" + finding.detail())));
        section(
                "failingOutput",
                numbered(new TreeMap<>(briefing.failingOutput())
                        .entrySet().stream().map(check -> check.getKey() + "\n" + end(check.getValue()))));
        section("conflicts", String.join("\n", briefing.conflicts()));
    }

    private void addChange(Briefing briefing) {
        PromptDiff diff = briefing.patch()
                .map(patch -> PromptDiff.read(patch, DIFF_BYTES))
                .orElse(PromptDiff.NONE);
        values.put("diff", describe(diff));
        values.put("diffCut", diff.rest().isPresent());
        section("summary", briefing.order().summary().orElse(""));
        section(
                "checks",
                briefing.order().checks().stream()
                        .map(check -> Words.of(check.state()) + ": " + check.name())
                        .collect(Collectors.joining("\n")));
        values.put("lens", briefing.order().lensName().orElse(""));
        for (Lens lens : Lens.values()) {
            values.put(
                    Words.of(lens),
                    briefing.order().task().isEmpty() && briefing.order().lens().orElse(lens) == lens);
        }
        values.put("mergeCommit", briefing.order().mergeCommit().orElse(""));
    }

    /** The way to what the diff leaves out is a part of the one variable, so that no template can lose it. */
    private String describe(PromptDiff diff) {
        Map<String, Object> parts = new TreeMap<>();
        parts.put("text", fences.aroundExactly("diff", diff.text().replaceFirst("\n\\z", "")));
        parts.put("opaque", fences.around("files", diff.opaque()));
        parts.put("cut", diff.rest().isPresent());
        diff.rest().ifPresent(rest -> {
            parts.put("patch", rest.patch());
            parts.put("firstPage", rest.firstPage());
            parts.put("pages", rest.pages());
            parts.put("files", fences.around("files", rest.files()));
        });
        return Templates.render("parts/diff", parts).strip();
    }

    private void addProject(Project project, Briefing briefing) {
        values.put("conventions", fences.around("conventions", briefing.conventions()));
        section("pullRequestTemplate", briefing.pullRequestTemplate());
        values.put("protectedPaths", String.join(", ", project.allProtectedPaths()));
        section("checkCommand", project.checkCommand().orElse(""));
        values.put("lessonPaths", String.join(", ", project.lessonPaths()));
        values.put("verifyScript", "./" + VerifyScript.NAME);
        section("verifyCommand", project.verify().map(Verify::command).orElse(""));
        values.put(
                "verifySeconds",
                project.verify().map(verify -> verify.timeout().toSeconds()).orElse(0L));
        values.put(
                "intervalSeconds",
                project.verify()
                        .map(verify -> Math.max(1, verify.interval().toSeconds()))
                        .orElse(0L));
        boolean sandboxed = project.sandbox().enabled() && project.agent().isEmpty();
        values.put("sandboxed", sandboxed);
        values.put("proxied", sandboxed && project.sandbox().network() == Sandbox.Network.PRIVATE);
        values.put("answerSchema", AnswerSchema.of(briefing.order().stage()));
        values.put("answersInFile", calls(project, briefing.order().stage(), AgentProgram.Type.COMMAND));
    }

    /** Whether the stage's agent is a program of this type. */
    static boolean calls(Project project, Stage stage, AgentProgram.Type type) {
        return project.agent().isEmpty()
                && project.agentProgram().forStage(stage).type() == type;
    }

    private void section(String name, String text) {
        values.put(name, fences.around(name, Words.cut(text, SECTION_CHARACTERS)));
    }

    private static String numbered(Stream<String> items) {
        List<String> list = items.toList();
        return IntStream.range(0, list.size())
                .mapToObj(i -> (i + 1) + ". " + list.get(i).strip())
                .collect(Collectors.joining("\n\n"));
    }

    /** A failing build says why at its end. */
    private static String end(String output) {
        return output.codePointCount(0, output.length()) <= OUTPUT_CHARACTERS
                ? output
                : "(the start is left out) …"
                        + output.substring(output.offsetByCodePoints(output.length(), -OUTPUT_CHARACTERS));
    }
}
