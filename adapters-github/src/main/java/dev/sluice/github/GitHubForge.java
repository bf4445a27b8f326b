package dev.sluice.github;

import dev.sluice.github.internal.Account;
import dev.sluice.github.internal.Api;
import dev.sluice.github.internal.AppKey;
import dev.sluice.github.internal.AppNeeds;
import dev.sluice.github.internal.CheckAccess;
import dev.sluice.github.internal.CheckOutput;
import dev.sluice.github.internal.Discussions;
import dev.sluice.github.internal.GitHubGraph;
import dev.sluice.github.internal.PullReader;
import dev.sluice.github.internal.PullWriter;
import dev.sluice.github.internal.QueuedMerges;
import dev.sluice.github.internal.RepositoryDiagnosis;
import dev.sluice.github.internal.Reruns;
import dev.sluice.github.internal.Rest;
import dev.sluice.github.internal.Rollups;
import dev.sluice.github.internal.WebhookCheck;
import dev.sluice.github.internal.Writers;
import dev.sluice.port.Check;
import dev.sluice.port.Comment;
import dev.sluice.port.Forge;
import dev.sluice.port.GitCredentials;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Webhook;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One GitHub repository's pull requests. Reading up to 100 of them, with their checks and reviews, is one request. */
public final class GitHubForge implements Forge {
    private final @Nullable String webhookSecret;
    private final Api api;
    private final Optional<Webhook> webhook;
    private final GitHubGraph graph;
    private final PullReader reader;
    private final PullWriter writer;
    private final Discussions discussions;
    private final CheckOutput checkOutput;
    private final CheckAccess checkAccess;
    private final Rollups rollups;
    private final Reruns reruns;
    private final QueuedMerges queue;

    private GitHubForge(Builder builder) {
        Account account = Account.of(builder.endpoint, builder.repository);
        api = Api.of(account, builder.token, builder.app, AppNeeds.ofForge(), builder.timeout, builder.clock);
        webhookSecret = builder.webhookSecret;
        Rest rest = new Rest(api);
        graph = new GitHubGraph(api);
        webhook = Optional.ofNullable(builder.webhookSecret).map(secret -> WebhookCheck.ofForge(secret, graph));
        rollups = new Rollups(graph);
        queue = new QueuedMerges(graph, rollups);
        reader = new PullReader(graph, rollups, queue);
        Writers writers = new Writers(graph, rest, builder.clock);
        writer = new PullWriter(rest, graph, reader, writers);
        discussions = new Discussions(graph, writers);
        checkOutput = new CheckOutput(rollups, rest, api.anonymous());
        checkAccess = new CheckAccess(graph, rest);
        reruns = new Reruns(graph, rest, rollups);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Set<String> secrets() {
        return api.secretsWith(webhookSecret);
    }

    /** Sluice asks this before a run's first job, so a token that can't read checks is refused here, at no cost. */
    @Override
    public List<PullRequest> onBranch(String branch) {
        checkAccess.require();
        return reader.onBranch(branch);
    }

    @Override
    public PullRequest open(Proposal proposal) {
        return writer.open(proposal);
    }

    @Override
    public List<PullRequest> read(Set<Long> numbers) {
        return reader.read(numbers);
    }

    @Override
    public void comment(long number, UUID commentId, String text) {
        writer.comment(number, commentId, text);
    }

    @Override
    public List<Comment> discussion(long number) {
        return discussions.ofPullRequest(number);
    }

    @Override
    public void addLabel(long number, String label) {
        writer.addLabel(number, label);
    }

    @Override
    public void removeLabel(long number, String label) {
        writer.removeLabel(number, label);
    }

    @Override
    public Optional<GitCredentials> gitCredentials() {
        return Optional.of(api.gitCredentials());
    }

    @Override
    public void merge(long number, String head, String title, String body) {
        writer.merge(number, head, title, body);
    }

    @Override
    public void enqueue(long number, String head) {
        queue.enqueue(number, head);
    }

    @Override
    public void dequeue(long number) {
        queue.dequeue(number);
    }

    @Override
    public void rerunChecks(long number, String head) {
        reruns.rerun(number, head);
    }

    @Override
    public List<Check> baseChecks(String base, String commit) {
        return rollups.checks(commit);
    }

    @Override
    public void deleteBranch(String branch, String head) {
        writer.deleteBranch(branch, head);
    }

    @Override
    public List<String> unresolvedThreads(long number) {
        return reader.unresolvedThreads(number);
    }

    @Override
    public Map<String, String> failingOutput(String commit) {
        return checkOutput.failing(commit);
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(api.quota());
    }

    @Override
    public Optional<Webhook> webhook() {
        return webhook;
    }

    @Override
    public boolean isPublic() {
        return graph.isPublic();
    }

    @Override
    public List<String> diagnose() {
        return RepositoryDiagnosis.of(api.login(), graph, checkAccess, Optional.empty());
    }

    @Override
    public List<String> diagnose(String base) {
        return RepositoryDiagnosis.of(api.login(), graph, checkAccess, Optional.of(base));
    }

    @Override
    public void checkMerging(Optional<String> base) {
        RepositoryDiagnosis.checkMerging(api.login(), graph, checkAccess, base);
    }

    /** Builds a forge. The repository and either a token or an app are required. */
    public static final class Builder {
        private String repository = "";
        private String token = "";
        private @Nullable AppKey app;
        private Clock clock = Clock.systemUTC();
        private URI endpoint = Account.GITHUB_COM;
        private Duration timeout = Duration.ofSeconds(30);
        private @Nullable String webhookSecret;

        private Builder() {}

        /** As {@code owner/name}. */
        public Builder repository(String repository) {
            this.repository = repository;
            return this;
        }

        public Builder token(String token) {
            this.token = token;
            return this;
        }

        /**
         * Acts as a GitHub App that is installed on the repository, in place of a token.
         *
         * @param id the App ID or the Client ID
         * @param privateKey the text of the key's {@code .pem} file
         * @throws IllegalArgumentException if either is malformed
         */
        public Builder app(String id, String privateKey) {
            this.app = new AppKey(id, privateKey);
            return this;
        }

        /** The clock by which an app's tokens expire. The default is the system's. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        /** The root of the REST API. For GitHub Enterprise Server, that is {@code https://HOST/api/v3}. */
        public Builder endpoint(URI endpoint) {
            this.endpoint = endpoint;
            return this;
        }

        /** Without one, no webhook delivery is accepted. */
        public Builder webhookSecret(String webhookSecret) {
            this.webhookSecret = webhookSecret;
            return this;
        }

        /** How long one request may take. The default is 30 seconds. */
        public Builder timeout(Duration timeout) {
            this.timeout = timeout;
            return this;
        }

        /**
         * Makes no call to GitHub.
         *
         * @throws IllegalArgumentException naming a setting that is missing or malformed
         */
        public GitHubForge build() {
            return new GitHubForge(this);
        }
    }
}
