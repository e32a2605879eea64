ALTER TABLE sources ADD COLUMN reply_token TEXT;

-- JSON: where the answer goes.
ALTER TABLE events ADD COLUMN reply_to TEXT;
