package dev.sluice.github.internal;

import dev.sluice.adapters.internal.GraphQl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** How much one kind of query asks for at a time. What GitHub gives up on once, it would give up on at every poll. */
final class PageSize {
    private static final int LARGEST = 100;

    /** The cause may have been a passing one, so after this many answers a larger page is tried. */
    private static final int PATIENCE = 100;

    private int size = LARGEST;
    private int answers;

    record Batch<T>(List<T> asked, GitHubGraph.Reply reply) {}

    /** Asks for one page, which is halved until GitHub answers. */
    GraphQl.Result page(IntFunction<GraphQl.Result> query) {
        return ask(LARGEST, query).result();
    }

    /** Asks for all of these, in as few batches as GitHub answers. */
    <T> List<Batch<T>> batches(GitHubGraph graph, List<T> all, Function<List<T>, GraphQl.Result> query) {
        List<Batch<T>> batches = new ArrayList<>();
        int done = 0;
        while (done < all.size()) {
            List<T> rest = all.subList(done, all.size());
            Answer answer = ask(rest.size(), count -> query.apply(rest.subList(0, count)));
            batches.add(new Batch<>(rest.subList(0, answer.size()), graph.check(answer.result())));
            done += answer.size();
        }
        return batches;
    }

    /** A size is remembered only once it has worked, so an outage leaves it as it was. */
    private Answer ask(int wanted, IntFunction<GraphQl.Result> query) {
        int first = Math.min(size, wanted);
        int asked = first;
        GraphQl.Result result = query.apply(asked);
        while (Failures.isTooHeavy(result) && asked > 1) {
            asked = (asked + 1) / 2;
            result = query.apply(asked);
        }
        if (result.data().isObject() && !Failures.isTooHeavy(result)) {
            if (asked < first) {
                size = asked;
                answers = 0;
            } else if (++answers == PATIENCE) {
                size = Math.min(LARGEST, size * 2);
                answers = 0;
            }
        }
        return new Answer(asked, result);
    }

    private record Answer(int size, GraphQl.Result result) {}
}
