package dev.sluice.runner.internal.engine.act;

import dev.sluice.runner.internal.description.SquashMessage;
import dev.sluice.runner.internal.description.TemplateForm;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.util.Optional;

/** Fits what any workflow says of a pull request to the repository's conventions, which no machine knows. */
record Wording(String key, String title, String summary, Optional<String> template) {
    static Wording of(Attempt attempt, String title) {
        TicketFacts<?> facts = attempt.ticket().facts();
        String key = facts.brief().map(Brief::key).orElse(attempt.ticket().key());
        String plain = title.startsWith(key + ": ") ? title.substring(key.length() + 2) : title;
        String typed = attempt.project
                .config
                .commitType()
                .filter(type -> !Titles.isConventional(title))
                .flatMap(type -> Titles.conventional(key, Titles.typed(plain, Optional.of(type)), ""))
                .orElse(title);
        return new Wording(
                key,
                typed,
                Prose.inertDescription(facts.summary(), key).strip(),
                attempt.project.jobs.pullRequestTemplate(plain));
    }

    String description(String body) {
        return template.map(text -> new TemplateForm(text, key).describe(body, summary))
                .orElse(body);
    }

    String squashMessage(String body) {
        return SquashMessage.of(key, title, body, template);
    }
}
