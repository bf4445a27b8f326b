package dev.sluice.gitea;

import dev.sluice.port.Check;
import dev.sluice.port.Comment;
import dev.sluice.port.Forge;
import dev.sluice.port.GitCredentials;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Webhook;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One Gitea repository's pull requests. */
public final class GiteaForge implements Forge {
    private final Account account;
    private final GiteaApi api;
    private final People people;
    private final Pulls pulls;
    private final PullReader reader;
    private final PullWriter writer;
    private final Comments comments;
    private final Labels labels;
    private final Statuses statuses;

    private GiteaForge(Builder builder) {
        account = Account.of(builder.endpoint, builder.repository, builder.token, builder.webhookSecret);
        api = new GiteaApi(account, builder.timeout);
        people = new People(api);
        pulls = new Pulls(api);
        reader = new PullReader(api, people, pulls);
        writer = new PullWriter(api, pulls, reader);
        comments = new Comments(api, people);
        labels = new Labels(api);
        statuses = new Statuses(api);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public List<PullRequest> onBranch(String branch) {
        return pulls.onBranch(branch).stream()
                .map(pull -> pulls.outline(pull).build())
                .toList();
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
        comments.add(number, commentId, text);
    }

    @Override
    public List<Comment> discussion(long number) {
        return comments.discussion(number);
    }

    @Override
    public void addLabel(long number, String label) {
        labels.add(number, label);
    }

    @Override
    public void removeLabel(long number, String label) {
        labels.remove(number, label);
    }

    /** Gitea takes a token as the password of any user name. */
    @Override
    public Optional<GitCredentials> gitCredentials() {
        return Optional.of(new GitCredentials(account.host(), "sluice", account.token()));
    }

    @Override
    public void merge(long number, String head, String title, String body) {
        writer.merge(number, head, Optional.empty(), title, body);
    }

    @Override
    public void merge(long number, String head, String baseTip, String title, String body) {
        writer.merge(number, head, Optional.of(baseTip), title, body);
    }

    @Override
    public List<Check> baseChecks(String base, String commit) {
        return statuses.checks(commit);
    }

    @Override
    public void deleteBranch(String branch, String head) {
        writer.deleteBranch(branch, head);
    }

    @Override
    public List<String> unresolvedThreads(long number) {
        return Reviews.of(api, number, people.writers()).unresolvedThreads();
    }

    @Override
    public Map<String, String> failingOutput(String commit) {
        return statuses.failingOutput(commit);
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(account.quota());
    }

    @Override
    public Optional<Webhook> webhook() {
        return GiteaWebhook.of(api, "pull_request", "issue_comment", "push", "status", "delete", "repository");
    }

    @Override
    public Set<String> secrets() {
        return account.secrets();
    }

    @Override
    public boolean isPublic() {
        return !api.repository().path("private").asBoolean();
    }

    @Override
    public List<String> diagnose() {
        return ForgeDiagnosis.of(api, people, Optional.empty()).warnings(people.writers());
    }

    @Override
    public List<String> diagnose(String base) {
        return ForgeDiagnosis.of(api, people, Optional.of(base)).warnings(people.writers());
    }

    @Override
    public void checkMerging(Optional<String> base) {
        List<String> bars = ForgeDiagnosis.of(api, people, base).bars();
        if (!bars.isEmpty()) {
            throw ServiceException.rejected(String.join(" ", bars));
        }
    }

    /** Builds a forge. The endpoint, the repository and the token are required. */
    public static final class Builder {
        private @Nullable URI endpoint;
        private String repository = "";
        private String token = "";
        private @Nullable String webhookSecret;
        private Duration timeout = Duration.ofSeconds(30);

        private Builder() {}

        /** The address of Gitea's front page, such as {@code https://example.com/git}. */
        public Builder endpoint(URI endpoint) {
            this.endpoint = endpoint;
            return this;
        }

        /** As {@code owner/name}. */
        public Builder repository(String repository) {
            this.repository = repository;
            return this;
        }

        public Builder token(String token) {
            this.token = token;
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
         * Makes no call to Gitea.
         *
         * @throws IllegalArgumentException naming a setting that is missing or malformed
         */
        public GiteaForge build() {
            return new GiteaForge(this);
        }
    }
}
