package dev.sluice.runner.internal.config;

import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.workflow.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the template files that a project names: its {@code prompts} and its {@code review.lenses}. */
final class TemplateReader {
    private final Project.Builder project;
    private final Map<Task, Setting> templates = new LinkedHashMap<>();

    private TemplateReader(Project project) {
        this.project = project.toBuilder();
    }

    /** The files are opened only if {@code working}, so that a broken one keeps nobody from looking at a ticket. */
    static Project read(Section section, Project project, boolean working) {
        TemplateReader reader = new TemplateReader(project);
        section.with("prompts", it -> reader.prompts(it, Prompts.ownTasks(project)));
        section.with(
                "review",
                it -> PolicyReader.review(it)
                        .with("lenses", lenses -> lenses.entries().forEach(reader::lens)));
        Project whole = reader.project.build();
        if (working) {
            reader.templates.forEach((task, file) -> file.checked(() -> Prompts.sample(whole, task)));
        }
        return whole;
    }

    private void prompts(Setting setting, List<Task> own) {
        List<Task> tasks = Stream.concat(Stream.of(Stage.values()).map(Task::of), own.stream())
                .toList();
        Section prompts = setting.section(tasks.stream().map(Task::name).toArray(String[]::new));
        tasks.forEach(task -> prompts.with(task.name(), file -> {
            if (task.builtIn()) {
                project.putPrompts(task.like(), file.path());
            } else {
                project.putTaskPrompts(task.name(), file.path());
            }
            templates.put(task, file);
        }));
    }

    /** Unlike other keys, a lens with no value is a mistake: its review would be skipped in silence. */
    private void lens(Setting file) {
        if (file.isBlank()) {
            throw file.mistake("needs a template file, as in `changelog: lenses/changelog.md`");
        }
        String name = Names.fold(file.name());
        file.checked(project.putLenses(name, file.path())::build);
        templates.put(Task.lens(name), file);
    }
}
