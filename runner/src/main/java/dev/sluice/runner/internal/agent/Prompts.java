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
import dev.sluice.workflow.Task;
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
import java.util.function.Function;
import java.util.stream.Stream;

/** Renders a job's prompt: a built-in Mustache template, with a task's or a lens's inside it, or the project's own. */
public final class Prompts {
    private static final List<String> PARTS =
            List.of("setting", "conventions", "change", "evidence", "sandbox", "template", "answer");

    private Prompts() {}

    /** Throws a {@link UsageException} if one of the project's templates is missing, malformed or misspells a name. */
    public static void check(Project project) {
        tasks(project).forEach(task -> sample(project, task));
    }

    /** The task's prompt for an empty ticket, which shows any fault in its template. */
    public static String sample(Project project, Task task) {
        JobOrder order = JobOrder.builder()
                .number(1)
                .stage(task.like())
                .task(task)
                .brief(new Brief("", "", ""))
                .build();
        return render(
                project,
                new Briefing(
                        order, Surroundings.NONE, "", "", "", "", Optional.empty(), List.of(), Map.of(), List.of()));
    }

    /** The tasks whose templates aren't Sluice's own. */
    public static List<Task> tasks(Project project) {
        return Stream.of(
                        project.prompts().keySet().stream().map(Task::of),
                        project.lenses().keySet().stream().map(Task::lens),
                        ownTasks(project).stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** The workflow's tasks that bring a prompt. */
    public static List<Task> ownTasks(Project project) {
        return project.declaredWorkflow().tasks().stream()
                .filter(task -> !task.prompt().isEmpty())
                .distinct()
                .toList();
    }

    /** Whether the prompt needs the branch's diff. Any template that isn't Sluice's own may ask for it. */
    public static boolean showsChange(Project project, JobOrder order) {
        Stage stage = order.stage();
        boolean own = order.task().isPresent() || project.prompts().containsKey(stage);
        return switch (stage.access()) {
            case READ -> own || !stage.screensTicket();
            case EDIT -> own;
            case TEST, EDIT_LESSONS -> true;
            case VERIFY -> false;
        };
    }

    /** Reads the project's template afresh. A fault in it is a {@link UsageException}. */
    public static String render(Project project, Briefing briefing) {
        Stage stage = briefing.order().stage();
        Map<String, Object> values = PromptValues.of(project, briefing);
        Optional<Task> task = briefing.order().task();
        Path file = project.prompts().get(stage);
        if (task.isPresent() || file == null) {
            // As a value, the filled-in text isn't read as a template again.
            task.ifPresent(own -> values.put(
                    "instructions", instructions(project, own, values).strip()));
            return Templates.render(stage.key(), values);
        }
        String prompt = fill("the " + stage.key() + " prompt", file, values);
        // These load AGENTS.md by themselves unless they are kept from that, so a template needn't ask for it.
        boolean addsConventions = (PromptValues.calls(project, stage, AgentProgram.Type.CODEX)
                        || PromptValues.calls(project, stage, AgentProgram.Type.ACP))
                && !prompt.contains(String.valueOf(values.get("conventions")));
        // A reviewer has no other way to learn what changed.
        boolean addsChange = stage.judgesChange() && !prompt.contains(String.valueOf(values.get("diff")));
        return prompt
                + (addsConventions ? Templates.render("parts/conventions", values) : "")
                + (addsChange ? Templates.render("parts/change", values) : "");
    }

    /** Never blank, since the stage's own instructions would then take their place. */
    private static String instructions(Project project, Task task, Map<String, Object> values) {
        String subject = "the " + task.name() + (task.fromLens() ? " lens" : " prompt");
        Path file = (task.fromLens() ? project.lenses() : project.taskPrompts()).get(task.name());
        String text = file == null ? fill(subject, task.prompt(), values) : fill(subject, file, values);
        return text.isBlank() ? "There is nothing particular to do this time." : text;
    }

    private static String fill(String subject, Path file, Map<String, Object> values) {
        return fill(subject + " " + file, read(file, subject + " " + file), values);
    }

    private static String fill(String subject, String text, Map<String, Object> values) {
        try {
            Template template = Templates.compile(text);
            template.visit(new Names(subject, values.keySet()));
            return template.execute(values);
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
