package dev.sluice.runner.internal.local;

import dev.sluice.port.Background;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.RelatedIssue;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCardRecord;
import java.util.List;

/** Gathers what the local board knows around a card. */
record Backgrounds(CardTable cards) {
    Listing whole(LocalCardRecord row) {
        Card card = cards.show(row);
        Comments comments = cards.comments(row);
        Background.Builder background = Background.builder()
                .comments(comments.newest(Background.MOST_COMMENTS))
                .subIssues(related(card.subIssues()))
                .blockers(related(card.blockers()))
                .attachments(cards.files().all(row.getNumber()));
        cards.parent(row)
                .ifPresent(parent -> background
                        .parent(related(parent))
                        .addAllAttachments(cards.files().own(parent.getNumber())));
        noteOmitted(background, comments.countByPeople() - Background.MOST_COMMENTS, "older comment");
        noteOmitted(background, card.subIssues().size() - Background.MOST_RELATED, "more sub-issue");
        noteOmitted(background, card.blockers().size() - Background.MOST_RELATED, "more blocker");
        return Listing.builder().addCards(card).background(background.build()).build();
    }

    private List<RelatedIssue> related(List<Blocker> others) {
        return others.stream()
                .limit(Background.MOST_RELATED)
                .flatMap(other -> CardTable.numberInId(other.id()).flatMap(cards::find).stream())
                .map(this::related)
                .toList();
    }

    private RelatedIssue related(LocalCardRecord other) {
        return new RelatedIssue(
                CardTable.key(other.getNumber()),
                other.getTitle(),
                other.getBody(),
                cards.columns().progress(other.getColumnName()));
    }

    private static void noteOmitted(Background.Builder background, int count, String what) {
        if (count > 0) {
            background.addOmissions(count + " " + what + (count == 1 ? "" : "s"));
        }
    }
}
