package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_COMMENT;

import java.util.List;
import java.util.UUID;
import org.jooq.DSLContext;

/** The comments on one card or pull request. */
record Comments(DSLContext sql, String project, String subject) {
    void add(UUID id, String text) {
        sql.insertInto(LOCAL_COMMENT)
                .set(LOCAL_COMMENT.PROJECT, project)
                .set(LOCAL_COMMENT.SUBJECT, subject)
                .set(LOCAL_COMMENT.TOKEN, id.toString())
                .set(LOCAL_COMMENT.BODY, text)
                .onConflictDoNothing()
                .execute();
    }

    List<String> list() {
        return sql.select(LOCAL_COMMENT.BODY)
                .from(LOCAL_COMMENT)
                .where(LOCAL_COMMENT.PROJECT.eq(project), LOCAL_COMMENT.SUBJECT.eq(subject))
                .orderBy(LOCAL_COMMENT.ID)
                .fetch(LOCAL_COMMENT.BODY);
    }
}
