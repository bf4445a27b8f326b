package dev.sluice.runner.internal.git;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One commit that a branch adds.
 *
 * @param parent its first parent, or the empty tree
 * @param differences what it changes. A merge counts for what was done by hand
 */
record Addition(String commit, String parent, String message, List<Difference> differences) {
    private static final String EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

    /** The commits of {@code tip} that none of the others holds, oldest first. */
    static List<Addition> of(Store store, String tip, List<String> others) {
        Iterator<String> fields = ask(
                        store,
                        "log -z --reverse --format=%H%x20%P%n%B --raw --no-abbrev --root --no-renames"
                                + " --ignore-submodules=none --remerge-diff",
                        tip,
                        others)
                .rawFields()
                .iterator();
        List<Addition> commits = new ArrayList<>();
        Map<String, Difference> againstParents = new HashMap<>();
        while (fields.hasNext()) {
            String field = fields.next().stripLeading();
            if (field.startsWith(":")) {
                Difference listed = Difference.parse(field, fields.next());
                commits.get(commits.size() - 1)
                        .differences()
                        .add(againstParents.getOrDefault(listed.rawPath(), listed));
            } else if (!field.isEmpty()) {
                String[] lines = GitResult.readable(field).split("\n", 2);
                String[] ids = lines[0].strip().split(" ", -1);
                againstParents.clear();
                // A merge is listed against files that git made for the purpose and has since deleted.
                for (int parent = 1; ids.length > 2 && parent < ids.length; parent++) {
                    store.differences(ids[parent], ids[0])
                            .forEach(found -> againstParents.putIfAbsent(found.rawPath(), found));
                }
                commits.add(new Addition(ids[0], ids.length > 1 ? ids[1] : EMPTY_TREE, lines[1], new ArrayList<>()));
            }
        }
        return commits;
    }

    static List<Difference> differences(Store store, String tip, List<String> others) {
        return of(store, tip, others).stream()
                .flatMap(commit -> commit.differences().stream())
                .toList();
    }

    /** The objects that those commits bring. A file that only moved isn't among them. */
    static Set<String> objects(Store store, String tip, List<String> others) {
        return Set.copyOf(
                ask(store, "rev-list --objects --no-object-names", tip, others).lines());
    }

    private static GitResult ask(Store store, String words, String tip, List<String> others) {
        return store.recall()
                .ask(List.of(words.split(" ", -1)), tip, "--not", others, "--")
                .orThrow();
    }
}
