-- A ticket's one `awaiting` field and its retry time become the machine's open requests and timers, and a queued effect
-- says which asking of a request it is.

-- 0 for an effect that is no request. The effect is withdrawn unless its ticket has an open asking of this number.
ALTER TABLE outbox ADD COLUMN asking INTEGER NOT NULL DEFAULT 0;

CREATE TEMP TABLE request (workflow TEXT, awaiting TEXT, name TEXT, effect TEXT);
INSERT INTO request VALUES
    ('pipeline', 'DEVELOP', 'job', 'start_job'),
    ('pipeline', 'REVIEW', 'job', 'start_job'),
    ('pipeline', 'CARD', 'card read', 'confirm_card'),
    ('pipeline', 'PR', 'push', 'open_pr'),
    ('pipeline', 'PR_STATE', 'PR read', 'confirm_pr'),
    ('pipeline', 'BASE', 'base merge', 'merge_base'),
    ('lifecycle', 'JOB', 'job', 'start_job'),
    ('lifecycle', 'PREFLIGHT', 'preflight', 'preflight'),
    ('lifecycle', 'CARD', 'card read', 'confirm_card'),
    ('lifecycle', 'PUSH', 'push', 'open_pr'),
    ('lifecycle', 'PR', 'PR read', 'confirm_pr'),
    ('lifecycle', 'BASE_MERGE', 'base merge', 'merge_base'),
    ('lifecycle', 'INSPECTION', 'inspection', 'inspect'),
    ('lifecycle', 'MERGE', 'merge', 'merge'),
    ('lifecycle', 'CLOSE', 'close', 'close_issue');

-- Only a ticket's newest effect of the awaited kind is still wanted.
UPDATE outbox SET asking = -1 WHERE EXISTS (SELECT 1 FROM request WHERE outbox.effect -> request.effect IS NOT NULL);
UPDATE outbox SET asking = 1 WHERE id IN (
    SELECT max(outbox.id)
    FROM outbox
    JOIN ticket ON ticket.id = outbox.ticket_id
    JOIN request ON request.workflow = ticket.workflow AND request.awaiting = ticket.facts ->> 'awaiting'
    WHERE outbox.effect -> request.effect IS NOT NULL
      AND coalesce(outbox.effect ->> '$.start_job.order.number', ticket.facts ->> 'job') = ticket.facts ->> 'job'
    GROUP BY ticket.id);

UPDATE ticket SET facts = json_set(facts, '$.waits', json_object(
    'asked', 1,
    'requests', json((
        SELECT json_group_array(json_object('request', name, 'number', 1))
        FROM request WHERE request.workflow = ticket.workflow AND request.awaiting = ticket.facts ->> 'awaiting')),
    'timers', json((
        SELECT json_group_array(json_object('timer', timer, 'at', at)) FROM (
            SELECT 'rest' AS timer, ticket.facts ->> iif(ticket.state = 'pending', 'nextRetryAt', 'notBefore') AS at
            UNION ALL
            SELECT 'give up the turn', strftime('%Y-%m-%dT%H:%M:%SZ', ticket.since / 1000 + 300, 'unixepoch')
            WHERE ticket.state = 'gating')
        WHERE at IS NOT NULL))));

-- Both workflows take on the facts that every workflow has.
UPDATE ticket SET facts = json_set(facts, '$.stage', job.stage)
FROM job WHERE job.ticket_id = ticket.id AND job.number = ticket.facts ->> 'job';
UPDATE ticket SET facts = json_set(facts, '$.holdsSlot', json('true'))
WHERE workflow = 'pipeline' AND state IN ('running', 'reviewing');
UPDATE ticket SET facts = json_set(facts, '$.setback', json_object('reason', facts ->> 'setback', 'detail', ''))
WHERE workflow = 'pipeline' AND facts ->> 'setback' IS NOT NULL;

-- The lifecycle's rework takes the name that it has in the pipeline.
UPDATE ticket SET facts = json_set(facts, '$.rework', facts ->> 'owed') WHERE facts ->> 'owed' IS NOT NULL;

-- A timer now ends the turn to merge.
UPDATE ticket SET facts = json_remove(facts, '$.waitingSince') WHERE state = 'gating';
UPDATE ticket SET facts = json_remove(facts, '$.awaiting', '$.nextRetryAt', '$.notBefore', '$.owed');

DROP TABLE request;
