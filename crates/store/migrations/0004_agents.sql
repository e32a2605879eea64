-- A seat is a member of its own, so that it has an inbox. It signs in with its mind's key.
ALTER TABLE members ADD COLUMN seat_of BIGINT;
ALTER TABLE members ADD COLUMN window_id TEXT;
ALTER TABLE members ADD COLUMN seat_details TEXT NOT NULL DEFAULT '{}';

CREATE TABLE pauses (
    workspace_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    -- The last message from before the pause.
    message_id BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, name)
) {clustered};

CREATE TABLE questions (
    message_id BIGINT PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    -- Never `expired`, which follows from the time.
    status TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    answer_id BIGINT
) {clustered};
CREATE INDEX open_questions ON questions (workspace_id, expires_at) WHERE status = 'open';
