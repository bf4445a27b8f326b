package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Settings;
import dev.sluice.adapters.internal.Signatures;
import dev.sluice.adapters.internal.Text;
import dev.sluice.port.Attachment;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.CardClaim;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.port.Webhook;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Linear team's issues. The columns are the team's workflow states.
 *
 * <pre>{@code
 * Board board = LinearBoard.builder().team("ENG").label("sluice").token(apiKey).build();
 * }</pre>
 */
public final class LinearBoard implements Board {
    private static final int MAX_TEXT = 60_000;
    private static final int MAX_TITLE = 255;
    private static final String DUPLICATE_ID = "conflict on insert";

    private final Set<String> secrets;
    private final LinearApi api;
    private final Uploads uploads;
    private final String teamKey;
    private final Optional<String> label;
    private final Optional<Webhook> webhook;
    private final String quota;
    private volatile @Nullable Team team;

    private LinearBoard(Builder builder) {
        api = new LinearApi(builder.endpoint, builder.token, builder.timeout, builder.clock);
        uploads = new Uploads(api, builder.endpoint);
        secrets = Set.copyOf(List.of(builder.token, builder.webhookSecret.orElse("")));
        teamKey = builder.team;
        label = builder.label;
        webhook = builder.webhookSecret.map(secret -> new LinearWebhook(secret, this::mayBeTeam, builder.clock));
        quota = "linear " + Signatures.fingerprint(builder.endpoint + " " + builder.token);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Set<String> secrets() {
        return secrets;
    }

    /** Two workspaces may have a team of the same name, and only the token tells them apart. */
    @Override
    public Optional<CardClaim> claim() {
        return Optional.of(new CardClaim(List.of(quota, teamKey), label));
    }

    /** Only a workspace's members can read its issues. */
    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public List<String> columns() {
        return reloadTeam().states().stream().map(Team.State::name).toList();
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        Optional<Watermark> watermark = cursor.flatMap(text -> Watermark.parse(text, scope()));
        if (watermark.isPresent()) {
            return issues().changedSince(watermark.get());
        }
        Listing all = issues().all();
        if (all.cards().isEmpty()) {
            requireLabel();
        }
        return all;
    }

    @Override
    public Listing read(Set<String> cardIds) {
        return issues().read(cardIds);
    }

    @Override
    public Listing readWhole(String cardId) {
        return new Backgrounds(api, scope(), uploads).read(cardId);
    }

    @Override
    public byte[] download(Attachment attachment, int limitBytes) {
        return uploads.download(attachment, limitBytes);
    }

    @Override
    public List<Comment> discussion(String cardId) {
        return new Discussions(api).of(cardId);
    }

    @Override
    public Card move(String cardId, String column) {
        Team.State known = team().named(column).orElseGet(() -> currentState(column));
        try {
            return move(cardId, known);
        } catch (ServiceException e) {
            // The state may have been deleted and made again since it was looked up.
            Team.State current = e.kind() == Kind.REJECTED ? currentState(column) : known;
            if (current.id().equals(known.id())) {
                throw e;
            }
            return move(cardId, current);
        }
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        api.mutateOnce(Query.COMMENT, signed(cardId, commentId, text), DUPLICATE_ID);
    }

    @Override
    public void reply(String cardId, String thread, UUID commentId, String text) {
        try {
            api.mutateOnce(
                    Query.COMMENT,
                    GraphQl.with(signed(cardId, commentId, text), Map.of("thread", thread)),
                    DUPLICATE_ID);
        } catch (ServiceException e) {
            if (e.kind() != Kind.REJECTED) {
                throw e;
            }
            // The thread may have been deleted. The id is the same, so this can't double the comment.
            comment(cardId, commentId, text);
        }
    }

    @Override
    public boolean hasThreads() {
        return true;
    }

    @Override
    public void link(String cardId, PullRequest pullRequest) {
        String title = "Pull request #" + pullRequest.number();
        pullRequest
                .url()
                .ifPresent(url -> api.mutate(Query.ATTACH, Map.of("issue", cardId, "url", url, "title", title)));
    }

    @Override
    public void defer(String cardId) {
        var column = Map.of("team", team().id(), "column", existing(cardId).column(), "first", PageSize.LARGEST);
        double last = api.all(Query.POSITIONS, column, "/issues").stream()
                .mapToDouble(issue -> issue.path("prioritySortOrder").asDouble())
                .max()
                .orElse(0);
        api.mutate(Query.REORDER, Map.of("id", cardId, "position", last + 1000));
    }

    /** Writes nothing, since in Linear the column is all that closes an issue. */
    @Override
    public boolean close(String cardId) {
        return existing(cardId).progress() == Progress.COMPLETED;
    }

    /** Writes nothing. Linear archives finished issues by itself, and until then shows them in parents and cycles. */
    @Override
    public void archive(String cardId) {}

    /** Files it without the label, in Triage or the backlog. A team with neither gets a comment on the card. */
    @Override
    public void fileFollowUp(String cardId, UUID followUpId, String title, String body) {
        Optional<Team.State> inbox = reloadTeam().inbox();
        if (inbox.isEmpty()) {
            Board.super.fileFollowUp(cardId, followUpId, title, body);
            return;
        }
        String origin = read(Set.of(cardId)).cards().stream()
                .flatMap(card -> card.url().stream())
                .map(url -> "Follows up " + url + "\n\n")
                .collect(Collectors.joining());
        api.mutateOnce(
                Query.FOLLOW_UP,
                Map.of(
                        "id", followUpId.toString(),
                        "team", team().id(),
                        "state", inbox.get().id(),
                        "title", Text.cut(title, MAX_TITLE, "..."),
                        "body", Text.cut(origin + body, MAX_TEXT)),
                DUPLICATE_ID);
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(quota);
    }

    @Override
    public Optional<Webhook> webhook() {
        return webhook;
    }

    @Override
    public List<String> diagnose() {
        var variables = Map.of("team", reloadTeam().id());
        requireLabel();
        return api.all(Query.AUTOMATIONS, variables, "/team/gitAutomationStates").stream()
                .filter(automation -> automation.hasNonNull("state"))
                .map(this::warning)
                .toList();
    }

    private static Map<String, String> signed(String cardId, UUID commentId, String text) {
        return Map.of("id", commentId.toString(), "issue", cardId, "body", Marker.sign(commentId, text, MAX_TEXT));
    }

    private String warning(JsonNode automation) {
        String event = automation.path("event").asText();
        String when = switch (event) {
            case "draft" -> "a draft pull request opens";
            case "start" -> "a pull request opens";
            case "review" -> "a pull request is in review";
            case "mergeable" -> "a pull request is ready to merge";
            case "merge" -> "a pull request merges";
            default -> "a pull request has the event " + event;
        };
        String target = automation.at("/targetBranch/branchPattern").asText("");
        return "Linear moves an issue to \"%s\" when %s%s, which Sluice takes for a person's move. In the settings of team %s, set that pull request automation to \"No action\"."
                .formatted(
                        automation.at("/state/name").asText(),
                        when,
                        target.isEmpty() ? "" : " (target branch " + target + ")",
                        teamKey);
    }

    /** A misspelt label would otherwise look like a board with nothing to do. */
    private void requireLabel() {
        if (label.isPresent()
                && api.all(Query.LABEL, Map.of("label", label.get()), "/issueLabels")
                        .isEmpty()) {
            throw api.failure(
                    Kind.REJECTED, "has no label \"" + label.get() + "\". Create it there, or correct board.label.");
        }
    }

    private Card move(String cardId, Team.State state) {
        JsonNode payload = api.mutate(Query.MOVE, scope().variables(Map.of("id", cardId, "state", state.id())));
        return issues().card(payload.path("issue"));
    }

    private Team.State currentState(String column) {
        return reloadTeam()
                .named(column)
                .orElseThrow(() -> api.failure(Kind.REJECTED, "has no state \"" + column + "\" in team " + teamKey));
    }

    private Card existing(String cardId) {
        Listing listing = read(Set.of(cardId));
        Kind kind = listing.unreadable().isEmpty() ? Kind.REJECTED : Kind.UNAVAILABLE;
        return listing.cards().stream().findFirst().orElseThrow(() -> api.failure(kind, "can't show issue " + cardId));
    }

    private Issues issues() {
        return new Issues(api, scope());
    }

    private Scope scope() {
        return new Scope(team().id(), label);
    }

    /** Until the team has been looked up, any may be this one. */
    private boolean mayBeTeam(String id) {
        Team known = team;
        return known == null || known.id().equals(id);
    }

    private Team team() {
        Team known = team;
        return known == null ? reloadTeam() : known;
    }

    private Team reloadTeam() {
        Team loaded = Team.load(api, teamKey);
        team = loaded;
        return loaded;
    }

    /** Builds a board. The team and the token are required. */
    public static final class Builder {
        private String team = "";
        private String token = "";
        private Optional<String> label = Optional.empty();
        private Optional<String> webhookSecret = Optional.empty();
        private URI endpoint = URI.create("https://api.linear.app/graphql");
        private Duration timeout = Duration.ofSeconds(30);
        private Clock clock = Clock.systemUTC();

        private Builder() {}

        /** The team's key, such as {@code ENG}, in any letter case. */
        public Builder team(String key) {
            team = key.strip();
            return this;
        }

        /** Limits the scope to issues with this label, in any letter case. By default the whole team is in scope. */
        public Builder label(String name) {
            label = Optional.of(Settings.required("The Linear label", name));
            return this;
        }

        /** A personal API key, or an OAuth access token with or without {@code Bearer}. */
        public Builder token(String token) {
            this.token = token.strip();
            return this;
        }

        /** The GraphQL endpoint in full. The default is {@code https://api.linear.app/graphql}. */
        public Builder endpoint(URI endpoint) {
            this.endpoint = Settings.webAddress("The Linear endpoint", endpoint);
            return this;
        }

        /** The signing secret of the webhook. Without it, the board takes no deliveries. */
        public Builder webhookSecret(String secret) {
            webhookSecret = Optional.of(Settings.required("The Linear webhook secret", secret));
            return this;
        }

        /** How long one request may take. The default is 30 seconds. */
        public Builder timeout(Duration timeout) {
            this.timeout = timeout;
            return this;
        }

        /** Tells the age of a delivery and the distance to a rate limit's reset. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        /**
         * Builds the board, without calling Linear.
         *
         * @throws IllegalArgumentException if the team or the token is missing
         */
        public LinearBoard build() {
            Settings.required("The Linear team", team);
            Settings.token("The Linear token", token);
            return new LinearBoard(this);
        }
    }
}
