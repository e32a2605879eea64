-- JSON, both.
ALTER TABLE sources ADD COLUMN allow_senders TEXT NOT NULL DEFAULT '[]';
ALTER TABLE sources ADD COLUMN schedule TEXT NOT NULL DEFAULT 'null';
ALTER TABLE sources ADD COLUMN polling BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN mentions_only BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN bot_name TEXT;
-- The schedule has no firing due up to this moment.
ALTER TABLE sources ADD COLUMN fired_until BIGINT NOT NULL DEFAULT 0;

ALTER TABLE events ADD COLUMN sender TEXT;
CREATE INDEX held_events ON events (source_id, status, sender) WHERE status = 'held';

-- What an agent may read, where that is not all of the payload.
ALTER TABLE event_payloads ADD COLUMN screened TEXT;

-- On a source that replies outward, the one chat, thread or issue that may join the session. Otherwise empty.
ALTER TABLE sessions ADD COLUMN conversation TEXT NOT NULL DEFAULT '';
DROP INDEX sessions_by_key;
CREATE INDEX sessions_by_key ON sessions (source_id, session_key, conversation, thread_id);
