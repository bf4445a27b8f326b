package dev.sluice.github;

import dev.sluice.github.internal.Account;
import dev.sluice.github.internal.Api;
import dev.sluice.github.internal.AppKey;
import dev.sluice.github.internal.AppNeeds;
import dev.sluice.github.internal.Attachments;
import dev.sluice.github.internal.Backgrounds;
import dev.sluice.github.internal.Cards;
import dev.sluice.github.internal.Discussions;
import dev.sluice.github.internal.GitHubGraph;
import dev.sluice.github.internal.Issues;
import dev.sluice.github.internal.Items;
import dev.sluice.github.internal.ProjectDiagnosis;
import dev.sluice.github.internal.Rest;
import dev.sluice.github.internal.Strangers;
import dev.sluice.github.internal.WebhookCheck;
import dev.sluice.github.internal.Writers;
import dev.sluice.port.Attachment;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.CardClaim;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Webhook;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A GitHub project, of a user or an organization, whose columns are the options of its Status field. Its cards are one
 * repository's issues, with keys such as {@code #12}.
 */
public final class GitHubBoard implements Board {
    private final @Nullable String webhookSecret;
    private final CardClaim claim;
    private final Api api;
    private final Optional<Webhook> webhook;
    private final GitHubGraph graph;
    private final Items items;
    private final Cards cards;
    private final Issues issues;
    private final Discussions discussions;
    private final Attachments attachments;

    private GitHubBoard(Builder builder) {
        Account account = Account.of(builder.endpoint, builder.repository);
        String owner = Objects.requireNonNullElse(builder.owner, account.owner());
        api = Api.of(account, builder.token, builder.app, AppNeeds.ofBoard(owner), builder.timeout, builder.clock);
        webhookSecret = builder.webhookSecret;
        graph = new GitHubGraph(api);
        items = new Items(graph, owner, builder.number, Optional.ofNullable(builder.label));
        webhook = Optional.ofNullable(builder.webhookSecret).map(secret -> WebhookCheck.ofBoard(secret, graph, items));
        Writers writers = new Writers(graph, new Rest(api), builder.clock);
        discussions = new Discussions(graph, writers);
        attachments = new Attachments(api, graph);
        cards = new Cards(
                graph, items, new Strangers(graph, writers), new Backgrounds(graph, discussions, writers, attachments));
        issues = new Issues(graph, writers);
        claim = new CardClaim(
                List.of(account.toString(), owner, Integer.toString(builder.number)),
                Optional.ofNullable(builder.label));
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Optional<CardClaim> claim() {
        return Optional.of(claim);
    }

    @Override
    public Set<String> secrets() {
        return api.secretsWith(webhookSecret);
    }

    @Override
    public List<String> columns() {
        return items.columns();
    }

    /** Always lists in full, because GitHub can't say which cards changed. */
    @Override
    public Listing poll(Optional<String> cursor) {
        return cards.poll();
    }

    @Override
    public Listing read(Set<String> cardIds) {
        return cards.read(cardIds);
    }

    @Override
    public Listing readWhole(String cardId) {
        return cards.readWhole(cardId);
    }

    @Override
    public byte[] download(Attachment attachment, int limitBytes) {
        return attachments.download(attachment, limitBytes);
    }

    @Override
    public List<Comment> discussion(String cardId) {
        return discussions.ofIssue(cardId);
    }

    @Override
    public Card move(String cardId, String column) {
        return cards.move(cardId, column);
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        issues.comment(cardId, commentId, text);
    }

    /** Comments, since GitHub's own kind of link would close the issue at the merge. */
    @Override
    public void link(String cardId, PullRequest pullRequest) {
        pullRequest
                .url()
                .ifPresent(url -> issues.comment(
                        cardId, UUID.nameUUIDFromBytes(url.getBytes(StandardCharsets.UTF_8)), "Pull request: " + url));
    }

    @Override
    public void defer(String cardId) {
        cards.defer(cardId);
    }

    @Override
    public boolean close(String cardId) {
        return issues.close(cardId);
    }

    @Override
    public void archive(String cardId) {
        cards.archive(cardId);
    }

    @Override
    public void fileFollowUp(String cardId, UUID followUpId, String title, String body) {
        issues.fileFollowUp(cardId, followUpId, title, body);
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(api.quota());
    }

    @Override
    public Optional<Webhook> webhook() {
        return webhook;
    }

    /** Whether the repository is public. Sluice writes on issues, so the project's own visibility doesn't matter. */
    @Override
    public boolean isPublic() {
        return graph.isPublic();
    }

    @Override
    public List<String> diagnose() {
        return ProjectDiagnosis.of(api.login(), items, attachments);
    }

    /** Builds a board. The number, the repository and either a token or an app are required. */
    public static final class Builder {
        private @Nullable String owner;
        private int number;
        private String repository = "";
        private @Nullable String label;
        private String token = "";
        private @Nullable AppKey app;
        private Clock clock = Clock.systemUTC();
        private URI endpoint = Account.GITHUB_COM;
        private Duration timeout = Duration.ofSeconds(30);
        private @Nullable String webhookSecret;

        private Builder() {}

        /** The user or organization that owns the project. The default is the repository's owner. */
        public Builder owner(String owner) {
            this.owner = owner.strip();
            return this;
        }

        /** The number at the end of the project's address. */
        public Builder number(int number) {
            this.number = number;
            return this;
        }

        /** The repository whose issues are cards, as {@code owner/name}. */
        public Builder repository(String repository) {
            this.repository = repository;
            return this;
        }

        /** Limits the scope to issues with this label, in any letter case. */
        public Builder label(String label) {
            this.label = label.strip();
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
        public GitHubBoard build() {
            if (number < 1) {
                throw new IllegalArgumentException(
                        "the GitHub project's number is missing: it ends the project's address");
            }
            if ("".equals(owner) || "".equals(label)) {
                throw new IllegalArgumentException(
                        "the GitHub project's " + ("".equals(owner) ? "owner" : "label") + " is empty");
            }
            return new GitHubBoard(this);
        }
    }
}
