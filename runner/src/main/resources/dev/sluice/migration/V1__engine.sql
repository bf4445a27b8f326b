-- Times are milliseconds since the epoch. Columns named for a value (card, facts, event, effect) hold it as JSON.

CREATE TABLE ticket (
    id      INTEGER PRIMARY KEY,
    project TEXT    NOT NULL,
    card_id TEXT    NOT NULL,
    workflow TEXT   NOT NULL,
    state   TEXT    NOT NULL,
    facts   TEXT    NOT NULL,
    -- The card as last seen, without its body.
    card    TEXT    NOT NULL,
    -- The card must be read by id, since the next poll may not list it again.
    reread  BOOLEAN NOT NULL,
    since   INTEGER NOT NULL,
    UNIQUE (project, card_id)
);

-- AUTOINCREMENT, because these ids also order reads against writes and must never be used again.
CREATE TABLE journal (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    ticket_id  INTEGER NOT NULL REFERENCES ticket (id),
    at         INTEGER NOT NULL,
    event      TEXT    NOT NULL,
    row_name   TEXT    NOT NULL,
    from_state TEXT    NOT NULL,
    to_state   TEXT    NOT NULL,
    effects    TEXT    NOT NULL
);
CREATE INDEX journal_by_ticket ON journal (ticket_id, id);

CREATE TABLE outbox (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    project   TEXT    NOT NULL,
    -- Null for an alert that concerns no single ticket.
    ticket_id INTEGER REFERENCES ticket (id),
    effect    TEXT    NOT NULL,
    -- Goes with a comment, so that the service can recognise a repeat.
    token     TEXT    NOT NULL,
    queued_at INTEGER NOT NULL,
    attempts  INTEGER NOT NULL,
    due_at    INTEGER NOT NULL,
    failure   TEXT
);

CREATE TABLE job (
    ticket_id  INTEGER NOT NULL REFERENCES ticket (id),
    number     INTEGER NOT NULL,
    stage      TEXT    NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    tokens     INTEGER NOT NULL DEFAULT 0,
    cost_usd   DOUBLE  NOT NULL DEFAULT 0,
    PRIMARY KEY (ticket_id, number)
);

CREATE TABLE poll (
    project  TEXT    NOT NULL PRIMARY KEY,
    cursor   TEXT,
    swept_at INTEGER NOT NULL
);

-- Something that work depends on and that is failing: an agent, or a service that is down, limited or refusing its token.
CREATE TABLE outage (
    subject  TEXT    NOT NULL PRIMARY KEY,
    reason   TEXT    NOT NULL,
    since    INTEGER NOT NULL,
    -- No call is made before this.
    until    INTEGER NOT NULL,
    -- When positive, only one call is let through in each span of this length, until one succeeds.
    probe_ms INTEGER NOT NULL,
    alerted  BOOLEAN NOT NULL
);
