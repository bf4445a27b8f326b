-- What the job is called: a workflow's own task, a project's lens, or its stage. Older jobs have only their stage.
ALTER TABLE job ADD COLUMN task TEXT;
