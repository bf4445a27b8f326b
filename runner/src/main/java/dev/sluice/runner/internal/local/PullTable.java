package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_LABEL;
import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_PULL;

import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.schema.tables.records.LocalPullRecord;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** One project's pull requests. Each call is a transaction of its own, so that git never runs inside one. */
record PullTable(Database db, String project) {

    static State state(LocalPullRecord pull) {
        return State.valueOf(pull.getState());
    }

    static boolean isOpen(LocalPullRecord pull) {
        return state(pull) == State.OPEN;
    }

    static PullRequest.Builder show(LocalPullRecord pull) {
        State state = state(pull);
        return PullRequest.builder()
                .number(pull.getNumber())
                .state(state)
                .branch(pull.getBranch())
                .head(pull.getHead())
                .createdAt(Instant.ofEpochMilli(pull.getCreatedAt()))
                .draft(pull.getDraft())
                .mergeCommit(state == State.MERGED ? Optional.of(pull.getMergeCommit()) : Optional.empty())
                .mergeability(
                        state == State.OPEN && pull.getConflicting()
                                ? Mergeability.CONFLICTING
                                : Mergeability.MERGEABLE);
    }

    Optional<LocalPullRecord> find(long number) {
        return numbered(Set.of(number)).stream().findFirst();
    }

    LocalPullRecord require(long number) {
        return find(number).orElseThrow(() -> ServiceException.rejected("there is no pull request " + number));
    }

    List<LocalPullRecord> numbered(Set<Long> numbers) {
        return list(isAmong(numbers));
    }

    List<LocalPullRecord> onBranch(String branch) {
        return list(LOCAL_PULL.BRANCH.eq(branch));
    }

    Set<String> openHeads() {
        return db.read(sql -> sql.select(LOCAL_PULL.HEAD)
                .from(LOCAL_PULL)
                .where(LOCAL_PULL.PROJECT.eq(project), LOCAL_PULL.STATE.eq(State.OPEN.name()))
                .fetchSet(LOCAL_PULL.HEAD));
    }

    /** The commits with which pull requests were merged. */
    Set<String> mergeCommits() {
        return db.read(sql -> sql.select(LOCAL_PULL.MERGE_COMMIT)
                .from(LOCAL_PULL)
                .where(LOCAL_PULL.PROJECT.eq(project), LOCAL_PULL.STATE.eq(State.MERGED.name()))
                .fetchSet(LOCAL_PULL.MERGE_COMMIT));
    }

    /** Records that these pull requests were looked at against this tip of the base, and whether each conflicts with it. */
    void moveOn(Map<Long, Boolean> conflicts, String baseTip) {
        List<Long> conflicting = conflicts.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .toList();
        db.write(sql -> sql.update(LOCAL_PULL)
                .set(LOCAL_PULL.BASE_TIP, baseTip)
                .set(LOCAL_PULL.CONFLICTING, isAmong(conflicting))
                .where(LOCAL_PULL.PROJECT.eq(project), isAmong(conflicts.keySet()))
                .execute());
    }

    private static Condition isAmong(Collection<Long> numbers) {
        return LOCAL_PULL.NUMBER.in(numbers.stream().map(DSL::inline).toList());
    }

    private List<LocalPullRecord> list(Condition which) {
        return db.read(sql ->
                sql.fetch(LOCAL_PULL, LOCAL_PULL.PROJECT.eq(project).and(which)).sortAsc(LOCAL_PULL.NUMBER));
    }

    /** An open pull request that {@link #save} will add. The caller holds the forge's lock, which keeps the number free. */
    LocalPullRecord blank(String branch, String base, Instant now) {
        return db.read(sql -> {
            LocalPullRecord pull = sql.newRecord(LOCAL_PULL);
            pull.setProject(project);
            pull.setNumber(1
                    + sql.select(DSL.max(LOCAL_PULL.NUMBER))
                            .from(LOCAL_PULL)
                            .where(LOCAL_PULL.PROJECT.eq(project))
                            .fetchOptional(0, Long.class)
                            .orElse(0L));
            pull.setBranch(branch);
            pull.setBase(base);
            pull.setState(State.OPEN.name());
            pull.setCreatedAt(now.toEpochMilli());
            return pull;
        });
    }

    void save(LocalPullRecord pull) {
        db.write(sql -> pull.store());
    }

    Map<Long, List<String>> labels(Set<Long> numbers) {
        return db.read(sql -> sql.selectFrom(LOCAL_LABEL)
                .where(
                        LOCAL_LABEL.PROJECT.eq(project),
                        LOCAL_LABEL.PULL.in(numbers.stream().map(DSL::inline).toList()))
                .fetchGroups(LOCAL_LABEL.PULL, LOCAL_LABEL.NAME));
    }

    void addLabel(long number, String label) {
        db.write(sql -> sql.insertInto(LOCAL_LABEL, LOCAL_LABEL.PROJECT, LOCAL_LABEL.PULL, LOCAL_LABEL.NAME)
                .values(project, number, label)
                .onConflictDoNothing()
                .execute());
    }

    void removeLabel(long number, String label) {
        db.write(sql -> sql.deleteFrom(LOCAL_LABEL)
                .where(LOCAL_LABEL.PROJECT.eq(project), LOCAL_LABEL.PULL.eq(number), LOCAL_LABEL.NAME.eq(label))
                .execute());
    }

    void comment(long number, UUID id, String text, long now) {
        db.write(sql -> {
            new Comments(sql, project, "#" + number).add(id, Optional.empty(), text, now);
            return true;
        });
    }

    List<String> comments(long number) {
        return db.read(sql -> new Comments(sql, project, "#" + number).bySluice());
    }
}
