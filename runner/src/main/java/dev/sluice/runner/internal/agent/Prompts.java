package dev.sluice.runner.internal.agent;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Renders each stage's prompt from its built-in Mustache template, or from the project's own. */
public final class Prompts {
    private static final List<String> PARTS =
            List.of("setting", "conventions", "change", "evidence", "sandbox", "answer");

    private Prompts() {}

    /** Throws a {@link UsageException} if one of the project's templates is missing, malformed or misspells a name. */
    public static void check(Project project) {
        project.prompts().keySet().forEach(stage -> {
            JobOrder order = JobOrder.builder()
                    .number(1)
                    .stage(stage)
                    .brief(new Brief("", "", ""))
                    .build();
            render(project, new Briefing(order, "", "", "", Optional.empty(), List.of(), Map.of(), List.of()));
        });
    }

    /** Reads the project's template afresh. A fault in it is a {@link UsageException}. */
    public static String render(Project project, Briefing briefing) {
        Stage stage = briefing.order().stage();
        Map<String, Object> values = PromptValues.of(project, briefing);
        Path file = project.prompts().get(stage);
        if (file == null) {
            return Templates.render(Words.of(stage), values);
        }
        String subject = "the " + Words.of(stage) + " prompt " + file;
        try {
            Template template = Templates.compile(read(file, subject));
            template.visit(new Names(subject, values.keySet()));
            String prompt = template.execute(values);
            // Codex loads AGENTS.md by itself unless it is kept from that, so a template needn't ask for it.
            boolean addsConventions = PromptValues.calls(project, stage, AgentProgram.Type.CODEX)
                    && !prompt.contains(String.valueOf(values.get("conventions")));
            // A reviewer has no other way to learn what changed.
            boolean addsChange = (stage == Stage.REVIEW || stage == Stage.REFUTE)
                    && !prompt.contains(String.valueOf(values.get("diff")));
            return prompt
                    + (addsConventions ? Templates.render("parts/conventions", values) : "")
                    + (addsChange ? Templates.render("parts/change", values) : "");
        } catch (MustacheException e) {
            throw new UsageException(subject + " isn't a valid template: " + e.getMessage(), e);
        }
    }

    private static String read(Path file, String subject) {
        try {
            String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
            if (text.isBlank()) {
                throw new UsageException(subject + " is empty");
            }
            return text.replace("\r\n", "\n");
        } catch (NoSuchFileException e) {
            throw new UsageException(subject + " doesn't exist", e);
        } catch (IOException e) {
            throw new UsageException(subject + " can't be read: " + e, e);
        }
    }

    /** Mustache would take a misspelt section for an empty one, and look at no name inside it. */
    private record Names(String subject, Set<String> variables) implements Mustache.Visitor {
        @Override
        public void visitText(String text) {}

        @Override
        public void visitVariable(String name) {
            if (!name.equals(".")) {
                require("variable", name, variables);
            }
        }

        @Override
        public boolean visitInclude(String name) {
            require("part", name, PARTS);
            return false;
        }

        @Override
        public boolean visitParent(String name) {
            return visitInclude(name);
        }

        @Override
        public boolean visitSection(String name) {
            require("variable", name, variables);
            return true;
        }

        @Override
        public boolean visitInvertedSection(String name) {
            return visitSection(name);
        }

        private void require(String kind, String name, Collection<String> known) {
            if (!known.contains(name)) {
                throw new UsageException(subject + " uses the unknown " + kind + " '" + name + "'. The " + kind
                        + "s are: " + String.join(", ", known));
            }
        }
    }
}
