-- People comment on the local board's cards, give them parents, and attach files to them.

-- Null for Sluice's own, which all earlier comments are.
ALTER TABLE local_comment ADD COLUMN author TEXT;
ALTER TABLE local_comment ADD COLUMN created_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX local_comment_by_subject ON local_comment (project, subject, id);

-- Earlier comments had no time, so they take the nearest one that is known.
UPDATE local_comment SET created_at = coalesce(
    (SELECT updated_at FROM local_card
     WHERE project = local_comment.project AND number = CAST(substr(subject, 3) AS INTEGER) AND subject LIKE 'T-%'),
    (SELECT created_at FROM local_pull
     WHERE project = local_comment.project AND number = CAST(substr(subject, 2) AS INTEGER) AND subject LIKE '#%'),
    0);

-- The parent's number. A card's revision now also rises when it is commented on, or one of its sub-issues changes.
ALTER TABLE local_card ADD COLUMN parent INTEGER;
CREATE INDEX local_card_by_parent ON local_card (project, parent, number);

-- The token of the card's newest comment.
ALTER TABLE local_card ADD COLUMN latest_comment TEXT;
UPDATE local_card SET latest_comment = (
    SELECT token FROM local_comment
    WHERE project = local_card.project AND subject = 'T-' || local_card.number
    ORDER BY id DESC LIMIT 1);

CREATE TABLE local_file (
    -- Never used again, so that a file that was removed isn't taken for a later one.
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project    TEXT    NOT NULL,
    card       INTEGER NOT NULL,
    -- Whether it came with a comment, and so isn't one of the card's own.
    in_comment BOOLEAN NOT NULL,
    name       TEXT    NOT NULL,
    content    BLOB    NOT NULL
);
CREATE INDEX local_file_by_card ON local_file (project, card);
