package dev.sluice.runner.internal.local;

import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.CardFile;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCardRecord;
import dev.sluice.workflow.internal.Prose;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Checks and stores what a person does to one card. */
record CardEditor(CardTable cards, LocalCardRecord card) {
    private static final int TEXT_LIMIT_BYTES = 1 << 20;
    private static final int MOST_AUTHOR = 80;

    Card apply(CardEdit edit) {
        edit.title().map(CardEditor::title).ifPresent(card::setTitle);
        edit.body().map(body -> text("card's body", body)).ifPresent(card::setBody);
        edit.priority().ifPresent(priority -> card.setPriority(priority(priority)));
        edit.column().map(cards.columns()::require).ifPresent(column -> {
            card.setColumnName(column);
            card.setArchived(false);
        });
        edit.blockedBy().ifPresent(this::setBlockers);
        edit.parent().ifPresent(this::setParent);
        edit.detach().stream().distinct().forEach(name -> cards.files().detach(card.getNumber(), name));
        if (!edit.attach().isEmpty()) {
            cards.files().attach(card.getNumber(), edit.attach());
        }
        return cards.save(card);
    }

    Comment comment(String author, String typed, List<CardFile> files) {
        String text = text("comment", typed);
        if (text.isBlank()) {
            if (files.isEmpty()) {
                throw new UsageException("the comment is empty");
            }
            text = files.stream().map(CardFile::name).collect(Collectors.joining(", ", "Attached: ", ""));
        }
        cards.files().attachToComment(card.getNumber(), files);
        return cards.comment(card, UUID.randomUUID(), Optional.of(author(author)), text)
                .orElseThrow();
    }

    private void setBlockers(List<String> keys) {
        Set<Long> blockers =
                keys.stream().map(key -> cards.byKey(key).getNumber()).collect(Collectors.toSet());
        if (blockers.contains(card.getNumber())) {
            throw new UsageException(key(card) + " can't block itself");
        }
        cards.setBlockers(card, blockers);
    }

    private void setParent(String key) {
        Optional<LocalCardRecord> parent = key.isBlank() ? Optional.empty() : Optional.of(cards.byKey(key));
        for (var above = parent; above.isPresent(); above = cards.parent(above.get())) {
            if (above.get().getNumber().equals(card.getNumber())) {
                throw new UsageException(key(parent.orElseThrow()) + " can't be the parent of " + key(card)
                        + ", which would then be its own sub-issue");
            }
        }
        cards.setParent(card, parent);
    }

    private static String key(LocalCardRecord card) {
        return CardTable.key(card.getNumber());
    }

    /** An account may well be called sluice, and its comments mustn't read as Sluice's own. */
    private static String author(String given) {
        String name = Prose.line(given, MOST_AUTHOR).strip();
        if (name.isEmpty()) {
            throw new UsageException("a comment needs an author");
        }
        return name.equalsIgnoreCase(Comments.SLUICE) ? name + " (a person)" : name;
    }

    private static String title(String typed) {
        String title = text("card's title", typed).strip().replace('\n', ' ');
        if (title.isEmpty()) {
            throw new UsageException("a card needs a title");
        }
        return title;
    }

    private static String text(String name, String typed) {
        if (typed.length() > TEXT_LIMIT_BYTES || typed.getBytes(StandardCharsets.UTF_8).length > TEXT_LIMIT_BYTES) {
            throw new UsageException("the " + name + " is over the limit of 1 MB");
        }
        return typed.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    }

    private static long priority(int priority) {
        if (priority < 0 || priority > 4) {
            throw new UsageException(
                    "a priority runs from 1 (urgent) to 4 (low), or is 0 for none; " + priority + " isn't one");
        }
        return priority;
    }
}
