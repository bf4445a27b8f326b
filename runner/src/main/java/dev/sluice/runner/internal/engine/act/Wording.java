package dev.sluice.runner.internal.engine.act;

import dev.sluice.runner.Project;
import dev.sluice.runner.internal.description.SquashMessage;
import dev.sluice.runner.internal.description.TemplateForm;
import dev.sluice.runner.internal.job.JobRecords;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.util.Optional;

/** Fits what any workflow says of a pull request to the repository's conventions, which no machine knows. */
record Wording(String key, String title, String summary, Optional<String> template) {
    static Wording of(Attempt attempt, String title) {
        return of(
                attempt.project.config,
                attempt.project.records,
                attempt.ticket().facts(),
                attempt.ticket().key(),
                title);
    }

    static Wording of(Project project, JobRecords records, TicketFacts<?> facts, String cardKey, String title) {
        String key = facts.brief().map(Brief::key).orElse(cardKey);
        String plain = title.startsWith(key + ": ") ? title.substring(key.length() + 2) : title;
        String typed = project.commitType()
                .filter(type -> !Titles.isConventional(title))
                .flatMap(type -> Titles.conventional(key, Titles.typed(plain, Optional.of(type)), ""))
                .orElse(title);
        return new Wording(
                key, typed, Prose.inertDescription(facts.summary(), key).strip(), records.pullRequestTemplate(plain));
    }

    String description(String body) {
        return template.map(text -> new TemplateForm(text, key).describe(body, summary))
                .orElse(body);
    }

    String squashMessage(String body) {
        return SquashMessage.of(key, title, body, template);
    }
}
