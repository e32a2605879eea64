CREATE TABLE profiles (
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    name TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt TEXT NOT NULL,
    description TEXT NOT NULL,
    tools TEXT NOT NULL,
    PRIMARY KEY (workspace_id, name)
);

ALTER TABLE sources ADD COLUMN on_busy TEXT;
ALTER TABLE sources ADD COLUMN debounce BIGINT NOT NULL DEFAULT 0;

CREATE INDEX events_by_session ON events (session_id, id) WHERE session_id IS NOT NULL;

ALTER TABLE sessions ADD COLUMN continues_id BIGINT;
-- These three follow from `runs`.
ALTER TABLE sessions ADD COLUMN running BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN last_run_status TEXT;
ALTER TABLE sessions ADD COLUMN last_run_error TEXT;
CREATE INDEX sessions_by_status ON sessions (workspace_id, last_run_status, thread_id)
    WHERE last_run_status IS NOT NULL;

CREATE TABLE runs (
    id {id},
    workspace_id BIGINT NOT NULL,
    session_id BIGINT NOT NULL,
    -- 0 in a session that a person started. Sources take turns.
    source_id BIGINT NOT NULL,
    profile TEXT NOT NULL,
    status TEXT NOT NULL,
    error TEXT,
    request_id BIGINT NOT NULL,
    answers_event BIGINT NOT NULL,
    -- Only the latest attempt may write.
    attempts BIGINT NOT NULL,
    called_tool BIGINT NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    held_until BIGINT NOT NULL,
    started_at BIGINT,
    ended_at BIGINT
);
CREATE INDEX runs_by_session ON runs (session_id, id);
CREATE INDEX open_runs ON runs (session_id, id) WHERE ended_at IS NULL;
CREATE INDEX open_runs_by_status ON runs (workspace_id, status, source_id, id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX one_run_at_a_time ON runs (session_id) WHERE status = 'running';

-- Turns that a model sees and the transcript does not.
CREATE TABLE tool_rounds (
    id {id},
    session_id BIGINT NOT NULL,
    run_id BIGINT NOT NULL,
    request_id BIGINT NOT NULL,
    round TEXT NOT NULL
);
CREATE INDEX tool_rounds_by_session ON tool_rounds (session_id, id);
CREATE INDEX tool_rounds_by_run ON tool_rounds (run_id, id);

CREATE TABLE recalls (
    id {id},
    workspace_id BIGINT NOT NULL,
    session_id BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    note TEXT NOT NULL
);
CREATE INDEX recalls_by_time ON recalls (workspace_id, due_at);
CREATE INDEX recalls_by_session ON recalls (session_id);
