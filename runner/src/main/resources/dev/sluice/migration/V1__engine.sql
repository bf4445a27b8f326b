-- Times are milliseconds since the epoch. Columns named for a value (card, facts, event, effect) hold it as JSON.

CREATE TABLE ticket (
    id       INTEGER PRIMARY KEY,
    project  TEXT    NOT NULL,
    card_id  TEXT    NOT NULL,
    card_key TEXT    NOT NULL,
    workflow TEXT    NOT NULL,
    state    TEXT    NOT NULL,
    facts    TEXT    NOT NULL,
    -- The card as last seen, without its body.
    card     TEXT    NOT NULL,
    -- The card must be read by id, since the next poll may not list it again.
    reread   BOOLEAN NOT NULL,
    since    INTEGER NOT NULL,
    -- A person was told that the ticket has been in this state for too long.
    overdue  BOOLEAN NOT NULL,
    UNIQUE (project, card_id)
);

-- These ids also order reads against writes, so the newest entry must never be deleted.
CREATE TABLE journal (
    id         INTEGER PRIMARY KEY,
    ticket_id  INTEGER NOT NULL REFERENCES ticket (id),
    at         INTEGER NOT NULL,
    event      TEXT    NOT NULL,
    row_name   TEXT    NOT NULL,
    from_state TEXT    NOT NULL,
    to_state   TEXT    NOT NULL,
    -- A JSON array of summaries.
    effects    TEXT    NOT NULL
);
CREATE INDEX journal_by_ticket ON journal (ticket_id, id);

CREATE TABLE outbox (
    id        INTEGER PRIMARY KEY,
    project   TEXT    NOT NULL,
    -- Null for an alert that concerns no single ticket.
    ticket_id INTEGER REFERENCES ticket (id),
    effect    TEXT    NOT NULL,
    -- Which of the project's chats, for an effect that goes to each.
    chat      INTEGER NOT NULL,
    -- Goes with a comment, so that the service can recognise a repeat.
    token     TEXT    NOT NULL,
    queued_at INTEGER NOT NULL,
    attempts  INTEGER NOT NULL,
    due_at    INTEGER NOT NULL,
    -- The subject of the outage that the last attempt ran into.
    outage    TEXT
);

CREATE TABLE job (
    ticket_id  INTEGER NOT NULL REFERENCES ticket (id),
    number     INTEGER NOT NULL,
    stage      TEXT    NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    tokens     INTEGER NOT NULL DEFAULT 0,
    cost_usd   DOUBLE  NOT NULL DEFAULT 0,
    -- Its folder was deleted.
    forgotten  BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (ticket_id, number)
);
CREATE INDEX job_by_end ON job (ended_at);

CREATE TABLE poll (
    project  TEXT    NOT NULL PRIMARY KEY,
    cursor   TEXT,
    swept_at INTEGER NOT NULL
);

-- Something that work depends on and that is failing or used up: a service, an agent, a card, a budget.
CREATE TABLE outage (
    subject TEXT    NOT NULL PRIMARY KEY,
    project TEXT    NOT NULL,
    kind    TEXT    NOT NULL,
    reason  TEXT    NOT NULL,
    since   INTEGER NOT NULL,
    -- The subject isn't tried before this.
    until   INTEGER NOT NULL,
    alerted BOOLEAN NOT NULL
);

-- Operators' orders that no engine has taken yet.
CREATE TABLE inbox (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    ticket_id INTEGER NOT NULL REFERENCES ticket (id),
    command   TEXT    NOT NULL,
    text      TEXT    NOT NULL
);

-- Has a row while an operator holds all new jobs and merges.
CREATE TABLE pause (
    since INTEGER NOT NULL
);
