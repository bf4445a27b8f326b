-- The latest alerts, as listeners heard them.
CREATE TABLE alert (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    project   TEXT    NOT NULL,
    -- Null for an alert that concerns no single ticket.
    ticket_id INTEGER REFERENCES ticket (id),
    text      TEXT    NOT NULL
);

-- As JSON, each model's share of the job's tokens and cost. Null for older jobs, whose models are unknown.
ALTER TABLE job ADD COLUMN models TEXT;
