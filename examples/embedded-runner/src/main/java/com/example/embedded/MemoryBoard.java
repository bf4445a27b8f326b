package com.example.embedded;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Webhook;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The least that a board must do, and a webhook. Yours would call your tracker. */
public final class MemoryBoard implements Board {
    private final Map<String, Card> cards = new ConcurrentHashMap<>();
    private final Map<UUID, String> comments = new ConcurrentHashMap<>();
    private final String webhookSecret;

    public MemoryBoard(String webhookSecret) {
        this.webhookSecret = webhookSecret;
    }

    @Override
    public List<String> columns() {
        return List.of("Ready", "Planning", "In progress", "AI reviewing", "Building & Deploying", "Done", "Needs Human");
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        return Listing.of(cards.values());
    }

    @Override
    public Listing read(Set<String> cardIds) {
        return Listing.of(cardIds.stream().map(cards::get).filter(Objects::nonNull).toList());
    }

    @Override
    public Card move(String cardId, String column) {
        if (!cards.containsKey(cardId) || !columns().contains(column)) {
            throw ServiceException.rejected("there is no such card or column");
        }
        return cards.compute(cardId, (id, card) -> card.toBuilder().column(column).build());
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        comments.putIfAbsent(commentId, text);
    }

    @Override
    public Optional<Webhook> webhook() {
        return Optional.of(new SignedWebhook(webhookSecret));
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public Set<String> secrets() {
        return Set.of(webhookSecret);
    }

    public void add(String key, String title) {
        add(Card.builder().id(key).key(key).title(title).column("Ready").build());
    }

    public void add(Card card) {
        cards.put(card.id(), card);
    }

    public String columnOf(String key) {
        return cards.get(key).column();
    }

    public List<String> comments() {
        return List.copyOf(comments.values());
    }
}
