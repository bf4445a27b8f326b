package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.port.Check;
import java.util.List;
import java.util.Map;

/** Reads commits' checks, to their last page. Later pages go by commit, as a branch may move between them. */
public final class Rollups {
    private final GitHubGraph graph;

    /** GitHub goes on showing a failure for a while after it has agreed to a rerun. */
    private final Map<String, Boolean> restarted = new Recent<>();

    public Rollups(GitHubGraph graph) {
        this.graph = graph;
    }

    public List<Check> checks(String commit) {
        return of(commit).checks();
    }

    Rollup of(String commit) {
        return read(commit, false);
    }

    /** With what each check printed. */
    Rollup withOutput(String commit) {
        return read(commit, true);
    }

    /** Results count only if they are this head's. The branch can be ahead of what its pull request shows, or gone. */
    Rollup ofHead(JsonNode pull) {
        String head = pull.path("headRefOid").asText();
        JsonNode rollup = pull.path("statusCheckRollup");
        JsonNode tip = pull.at("/headRef/target");
        boolean rollupFits =
                !rollup.isObject() || rollup.at("/commit/oid").asText().equals(head);
        boolean tipFits = tip.path("oid").asText().equals(head);
        if (pull.path("state").asText().equals("OPEN") && !(rollupFits && tipFits)) {
            return of(head);
        }
        JsonNode none = MissingNode.getInstance();
        return whole(head, rollupFits ? rollup : none, tipFits ? tip : none, false);
    }

    void restarted(Suite suite) {
        restarted.put(suite.version(), true);
    }

    private Rollup read(String commit, boolean output) {
        JsonNode found = page("CommitChecks", commit, Map.of("output", output));
        return whole(commit, found.path("statusCheckRollup"), found, output);
    }

    private Rollup whole(String oid, JsonNode rollup, JsonNode commit, boolean output) {
        return new Rollup(
                GitHubGraph.nodes(
                        rollup.path("contexts"),
                        after -> page("MoreChecks", oid, Map.of("after", after, "output", output))
                                .at("/statusCheckRollup/contexts")),
                GitHubGraph.nodes(
                        commit.path("checkSuites"),
                        after -> page("MoreSuites", oid, Map.of("after", after)).path("checkSuites")),
                suite -> restarted.get(suite.version()) != null);
    }

    private JsonNode page(String query, String commit, Map<String, ?> variables) {
        return graph.partial(query, GraphQl.with(variables, Map.of("commit", commit)))
                .whole(Rollup::isHarmless)
                .at("/repository/object");
    }
}
