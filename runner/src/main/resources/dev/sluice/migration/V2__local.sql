-- The local board and the local forge. Times are milliseconds since the epoch.

CREATE TABLE local_card (
    project     TEXT    NOT NULL,
    -- The card's key is T-<number>. Projects on one repository draw from one series, since a key names a branch.
    number      INTEGER NOT NULL,
    repo        TEXT    NOT NULL,
    title       TEXT    NOT NULL,
    column_name TEXT    NOT NULL,
    priority    INTEGER NOT NULL,
    position    INTEGER NOT NULL,
    archived    BOOLEAN NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    -- Rises across the project whenever the card or one of its blockers changes. A poll's cursor is the highest.
    revision    INTEGER NOT NULL,
    -- Set on a follow-up, so that a repeat files no second one.
    token       TEXT,
    body        TEXT    NOT NULL,
    PRIMARY KEY (project, number)
);
CREATE INDEX local_card_by_revision ON local_card (project, revision);
CREATE INDEX local_card_by_repo ON local_card (repo, number);
CREATE UNIQUE INDEX local_card_by_token ON local_card (project, token);

CREATE TABLE local_blocker (
    project TEXT    NOT NULL,
    card    INTEGER NOT NULL,
    blocker INTEGER NOT NULL,
    PRIMARY KEY (project, card, blocker)
);
CREATE INDEX local_blocker_by_blocker ON local_blocker (project, blocker, card);

CREATE TABLE local_pull (
    project      TEXT    NOT NULL,
    number       INTEGER NOT NULL,
    branch       TEXT    NOT NULL,
    base         TEXT    NOT NULL,
    title        TEXT    NOT NULL,
    draft        BOOLEAN NOT NULL,
    state        TEXT    NOT NULL,
    created_at   INTEGER NOT NULL,
    -- The tips of the branch and the base when last looked at, and whether those two conflict.
    head         TEXT    NOT NULL,
    base_tip     TEXT    NOT NULL,
    conflicting  BOOLEAN NOT NULL,
    -- Written before the commit is pushed, so that a merge that a crash cut short is recognised in the base.
    merge_commit TEXT,
    body         TEXT    NOT NULL,
    PRIMARY KEY (project, number)
);
CREATE INDEX local_pull_by_branch ON local_pull (project, branch);

CREATE TABLE local_label (
    project TEXT    NOT NULL,
    pull    INTEGER NOT NULL,
    name    TEXT    NOT NULL,
    PRIMARY KEY (project, pull, name)
);

CREATE TABLE local_comment (
    id      INTEGER PRIMARY KEY,
    project TEXT    NOT NULL,
    -- A card's key, or # and a pull request's number.
    subject TEXT    NOT NULL,
    token   TEXT    NOT NULL,
    body    TEXT    NOT NULL,
    UNIQUE (project, subject, token)
);
