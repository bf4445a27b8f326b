package dev.sluice.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Settings;
import dev.sluice.port.Attachment;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.CardClaim;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.port.Webhook;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One Gitea repository's issues, with keys such as {@code #12}. An issue's column is its label {@code status/NAME}. */
public final class GiteaBoard implements Board {
    private final Account account;
    private final Optional<String> scope;
    private final GiteaApi api;
    private final People people;
    private final Labels labels;
    private final Columns columns;
    private final Cards cards;
    private final Comments comments;
    private final Backgrounds backgrounds;
    private final IssueWriter writer;

    private GiteaBoard(Builder builder) {
        account = Account.of(builder.endpoint, builder.repository, builder.token, builder.webhookSecret);
        scope = Optional.ofNullable(builder.label).map(label -> Settings.required("the Gitea board's label", label));
        api = new GiteaApi(account, builder.timeout);
        people = new People(api);
        labels = new Labels(api);
        columns = new Columns(labels);
        Dependencies dependencies = new Dependencies(api);
        cards = new Cards(
                api,
                people,
                dependencies,
                scope,
                Settings.required("the Gitea board's Done column", builder.doneColumn));
        comments = new Comments(api, people);
        backgrounds = new Backgrounds(api, comments, dependencies);
        writer = new IssueWriter(api, people);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Optional<CardClaim> claim() {
        return Optional.of(new CardClaim(List.of("gitea", account.toString()), scope));
    }

    @Override
    public List<String> columns() {
        return columns.names();
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        return cards.poll(cursor);
    }

    @Override
    public Listing read(Set<String> cardIds) {
        return cards.read(cardIds);
    }

    @Override
    public Listing readWhole(String cardId) {
        Writers writers = people.writers();
        Listing.Builder listing = Listing.builder();
        Issue.find(api, cardId)
                .ifPresent(issue ->
                        listing.addCards(cards.card(issue, writers)).background(backgrounds.of(issue, writers)));
        return listing.build();
    }

    @Override
    public byte[] download(Attachment attachment, int limitBytes) {
        return backgrounds.download(attachment, limitBytes);
    }

    @Override
    public List<Comment> discussion(String cardId) {
        return comments.discussion(Long.parseLong(cardId));
    }

    @Override
    public Card move(String cardId, String column) {
        Issue issue = Issue.require(api, cardId);
        if (issue.labels().stream().anyMatch(label -> Labels.column(label).equals(Optional.of(column)))) {
            Card card = cards.card(issue, people.writers());
            if (card.column().equals(column)) {
                return card;
            }
        }
        try {
            columns.move(issue, column);
            return cards.card(Issue.require(api, cardId), people.writers());
        } catch (ServiceException failure) {
            // The move may have been made, so this mustn't pass for a call that had no effect.
            throw failure.kind() == Kind.UNAVAILABLE
                    ? new ServiceException(Kind.TIMED_OUT, String.valueOf(failure.getMessage()), failure)
                    : failure;
        }
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        comments.add(Long.parseLong(cardId), commentId, text);
    }

    /** Comments, since Gitea's own kind of link would close the issue at the merge. */
    @Override
    public void link(String cardId, PullRequest pullRequest) {
        pullRequest
                .url()
                .ifPresent(url -> comment(cardId, UUID.nameUUIDFromBytes(url.getBytes(UTF_8)), Links.LEAD + url));
    }

    /** Issues have no order, so it gets the label {@code deferred} afresh, and sorts by when that was. */
    @Override
    public void defer(String cardId) {
        long number = Issue.require(api, cardId).number();
        labels.remove(number, Cards.DEFERRED);
        labels.add(number, Cards.DEFERRED);
    }

    @Override
    public boolean close(String cardId) {
        return writer.close(cardId);
    }

    @Override
    public void fileFollowUp(String cardId, UUID followUpId, String title, String body) {
        writer.fileFollowUp(cardId, followUpId, title, body);
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(account.quota());
    }

    @Override
    public Optional<Webhook> webhook() {
        return GiteaWebhook.of(api, "issue", "repository");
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
        JsonNode repository = Access.require(api, people, "issues");
        List<String> warnings = new ArrayList<>(columns.warnings());
        scope.filter(name -> labels.defined().stream().noneMatch(label -> Labels.isNamed(label, name)))
                .ifPresent(name -> warnings.add("Gitea has no label " + name
                        + ", so no issue is in scope. Make it, and put it on those that Sluice may take."));
        if (!repository.at("/internal_tracker/enable_issue_dependencies").asBoolean()) {
            warnings.add("Dependencies are turned off in " + account.repository()
                    + ", so no issue waits for another. Turn them on in its settings.");
        }
        Writers writers = people.writers();
        writers.blindSpot().ifPresent(warnings::add);
        writers.triagers()
                .ifPresent(team -> warnings.add("The team " + team + " can edit others' words but can't push, and Gitea"
                        + " doesn't tell who made an edit. So its status labels queue nothing, any edit of a queued issue"
                        + " is held, and agents get no files and no edited comments. Let it push, or only read."));
        return warnings;
    }

    /** Builds a board. The endpoint, the repository and the token are required. */
    public static final class Builder {
        private @Nullable URI endpoint;
        private String repository = "";
        private String token = "";
        private @Nullable String webhookSecret;
        private Duration timeout = Duration.ofSeconds(30);
        private @Nullable String label;
        private String doneColumn = "Done";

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

        /** Limits the scope to issues with this label, in any letter case. */
        public Builder label(String label) {
            this.label = label;
            return this;
        }

        /** The column of finished work, by default Done. An issue that is closed in any other, before its merge, is off the board. */
        public Builder doneColumn(String doneColumn) {
            this.doneColumn = doneColumn;
            return this;
        }

        /**
         * Makes no call to Gitea.
         *
         * @throws IllegalArgumentException naming a setting that is missing or malformed
         */
        public GiteaBoard build() {
            return new GiteaBoard(this);
        }
    }
}
