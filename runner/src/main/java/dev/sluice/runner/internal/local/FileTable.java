package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_FILE;

import dev.sluice.port.Attachment;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.CardFile;
import dev.sluice.runner.UsageException;
import dev.sluice.workflow.internal.Prose;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Condition;
import org.jooq.DSLContext;

/** The files attached to one project's cards, within one transaction. A card is given by its number. */
record FileTable(DSLContext sql, String project) {
    private static final String SCHEME = "attachment:";
    private static final Pattern URL = Pattern.compile(SCHEME + "(\\d{1,18})");

    /** Each replaces the card's own file of the same name. */
    void attach(long card, List<CardFile> files) {
        List<String> names = files.stream().map(CardFile::name).toList();
        requireRoom(files, sql.fetchCount(LOCAL_FILE, ownOf(card), LOCAL_FILE.NAME.notIn(names)), "card");
        sql.deleteFrom(LOCAL_FILE).where(ownOf(card), LOCAL_FILE.NAME.in(names)).execute();
        files.forEach(file -> insert(card, false, file));
    }

    void attachToComment(long card, List<CardFile> files) {
        requireRoom(files, 0, "comment");
        files.forEach(file -> insert(card, true, file));
    }

    /** Removes every file of this name, from the card's comments too. */
    void detach(long card, String name) {
        if (sql.deleteFrom(LOCAL_FILE)
                        .where(of(card), LOCAL_FILE.NAME.eq(name.strip()))
                        .execute()
                == 0) {
            throw new UsageException(CardTable.key(card) + " has no attached file " + Prose.line(name, 80));
        }
    }

    List<Attachment> own(long card) {
        return list(ownOf(card));
    }

    /** The card's own, and then its comments'. */
    List<Attachment> all(long card) {
        return list(of(card));
    }

    byte[] content(Attachment file, int limitBytes) {
        byte[] content = Optional.of(URL.matcher(file.url()))
                .filter(Matcher::matches)
                .flatMap(url -> sql.select(LOCAL_FILE.CONTENT)
                        .from(LOCAL_FILE)
                        .where(LOCAL_FILE.PROJECT.eq(project), LOCAL_FILE.ID.eq(Long.parseLong(url.group(1))))
                        .fetchOptional(LOCAL_FILE.CONTENT))
                .orElseThrow(() -> ServiceException.rejected("the board has no such file"));
        if (content.length > limitBytes) {
            throw ServiceException.rejected("the file is larger than the limit of " + limitBytes + " bytes");
        }
        return content;
    }

    private static void requireRoom(List<CardFile> files, int kept, String holder) {
        if (kept + files.size() > CardFile.MOST_FILES) {
            throw new UsageException("a " + holder + " can have at most " + CardFile.MOST_FILES + " attached files");
        }
        Set<String> names = new HashSet<>();
        for (CardFile file : files) {
            if (!names.add(file.name())) {
                throw new UsageException("two of the files are named " + file.name() + ". Rename one.");
            }
        }
    }

    private void insert(long card, boolean inComment, CardFile file) {
        sql.insertInto(LOCAL_FILE)
                .set(LOCAL_FILE.PROJECT, project)
                .set(LOCAL_FILE.CARD, card)
                .set(LOCAL_FILE.IN_COMMENT, inComment)
                .set(LOCAL_FILE.NAME, file.name())
                .set(LOCAL_FILE.CONTENT, file.content())
                .execute();
    }

    private List<Attachment> list(Condition which) {
        return sql.select(LOCAL_FILE.NAME, LOCAL_FILE.ID)
                .from(LOCAL_FILE)
                .where(which)
                .orderBy(LOCAL_FILE.IN_COMMENT, LOCAL_FILE.ID)
                .fetch(row -> new Attachment(row.value1(), SCHEME + row.value2()));
    }

    private Condition of(long card) {
        return LOCAL_FILE.PROJECT.eq(project).and(LOCAL_FILE.CARD.eq(card));
    }

    private Condition ownOf(long card) {
        return of(card).and(LOCAL_FILE.IN_COMMENT.isFalse());
    }
}
