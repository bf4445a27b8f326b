package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_COMMENT;

import dev.sluice.port.Comment;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCommentRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** The comments on one card or pull request. Lists have the oldest first. */
record Comments(DSLContext sql, String project, String subject) {
    static final String SLUICE = "Sluice";

    /**
     * Adds a comment, unless one has this id. Its time is after the last one's, even if the clock was put back.
     *
     * @param author empty for Sluice
     */
    Optional<Comment> add(UUID id, Optional<String> author, String text, long now) {
        if (sql.fetchExists(LOCAL_COMMENT, mine().and(LOCAL_COMMENT.TOKEN.eq(id.toString())))) {
            return Optional.empty();
        }
        long last = sql.select(LOCAL_COMMENT.CREATED_AT)
                .from(LOCAL_COMMENT)
                .where(mine())
                .orderBy(LOCAL_COMMENT.ID.desc())
                .limit(1)
                .fetchOptional(LOCAL_COMMENT.CREATED_AT)
                .orElse(0L);
        LocalCommentRecord row = new LocalCommentRecord()
                .setProject(project)
                .setSubject(subject)
                .setToken(id.toString())
                .setAuthor(author.orElse(null))
                .setCreatedAt(Math.max(now, last + 1))
                .setBody(text);
        sql.executeInsert(row);
        return Optional.of(toComment(row));
    }

    List<String> bySluice() {
        return sql.select(LOCAL_COMMENT.BODY)
                .from(LOCAL_COMMENT)
                .where(mine(), LOCAL_COMMENT.AUTHOR.isNull())
                .orderBy(LOCAL_COMMENT.ID)
                .fetch(LOCAL_COMMENT.BODY);
    }

    List<Comment> all() {
        return list(mine());
    }

    /** People's come first when there are too many, so that Sluice's own never crowd out a decision. */
    List<Comment> newest(int most) {
        return list(LOCAL_COMMENT.ID.in(DSL.select(LOCAL_COMMENT.ID)
                .from(LOCAL_COMMENT)
                .where(mine())
                .orderBy(LOCAL_COMMENT.AUTHOR.isNull(), LOCAL_COMMENT.ID.desc())
                .limit(most)));
    }

    int countByPeople() {
        return sql.fetchCount(LOCAL_COMMENT, mine(), LOCAL_COMMENT.AUTHOR.isNotNull());
    }

    private List<Comment> list(Condition which) {
        return sql.selectFrom(LOCAL_COMMENT)
                .where(which)
                .orderBy(LOCAL_COMMENT.ID)
                .fetch(Comments::toComment);
    }

    private static Comment toComment(LocalCommentRecord row) {
        Comment.Builder comment = Comment.builder()
                .id(row.getToken())
                .text(row.getBody())
                .createdAt(Instant.ofEpochMilli(row.getCreatedAt()));
        if (row.getAuthor() == null) {
            comment.source(Comment.Source.SLUICE).author(SLUICE).postedAs(UUID.fromString(row.getToken()));
        } else {
            comment.source(Comment.Source.TEAMMATE).author(row.getAuthor());
        }
        return comment.build();
    }

    private Condition mine() {
        return LOCAL_COMMENT.PROJECT.eq(project).and(LOCAL_COMMENT.SUBJECT.eq(subject));
    }
}
