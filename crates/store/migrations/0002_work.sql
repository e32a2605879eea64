-- Channels. Their members and messages are those of their thread.

CREATE TABLE channels (
    workspace_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    thread_id BIGINT NOT NULL,
    owner TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (workspace_id, name)
) {clustered};

CREATE TABLE channel_invitations (
    thread_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (thread_id, name)
) {clustered};

-- Claims and the board. Replaying `work_log` gives `claims` and `tasks`.

ALTER TABLE workspaces ADD COLUMN last_epoch BIGINT NOT NULL DEFAULT 0;

CREATE TABLE work_log (
    workspace_id BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    task_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    change TEXT NOT NULL,
    PRIMARY KEY (workspace_id, seq)
);
CREATE INDEX work_log_by_task ON work_log (workspace_id, task_id, kind, seq);
CREATE INDEX notes ON work_log (workspace_id, kind, seq) WHERE kind = 'noted';

-- A claim that lapsed stays, for its checkpoint.
CREATE TABLE claims (
    workspace_id BIGINT NOT NULL,
    task_id TEXT {bytewise} NOT NULL,
    is_live BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- Its holder is known to have been around until then.
    attended_at BIGINT NOT NULL,
    claim TEXT NOT NULL,
    PRIMARY KEY (workspace_id, task_id)
);
CREATE INDEX live_claims ON claims (workspace_id, is_live, task_id);
CREATE INDEX claims_by_expiry ON claims (expires_at) WHERE is_live = 1;
CREATE INDEX claims_by_attendance ON claims (workspace_id, is_live, attended_at);

-- The places that live claims hold, so that finding an overlap takes a few lookups.
CREATE TABLE claim_keys (
    workspace_id BIGINT NOT NULL,
    scope_key BIGINT NOT NULL,
    owner TEXT NOT NULL,
    task_id TEXT NOT NULL,
    -- PostgreSQL may scan the index for a list of keys, unless they are its first column.
    PRIMARY KEY (scope_key, workspace_id, owner, task_id)
) {clustered};

CREATE TABLE claim_waits (
    workspace_id BIGINT NOT NULL,
    waiter TEXT NOT NULL,
    task_id TEXT NOT NULL,
    PRIMARY KEY (workspace_id, waiter, task_id)
) {clustered};
CREATE INDEX claim_waits_by_task ON claim_waits (workspace_id, task_id);

CREATE TABLE tasks (
    workspace_id BIGINT NOT NULL,
    task_id TEXT {bytewise} NOT NULL,
    status TEXT NOT NULL,
    task TEXT NOT NULL,
    PRIMARY KEY (workspace_id, task_id)
);
CREATE INDEX tasks_by_status ON tasks (workspace_id, status, task_id);

CREATE TABLE task_dependencies (
    workspace_id BIGINT NOT NULL,
    dependency TEXT NOT NULL,
    task_id TEXT NOT NULL,
    PRIMARY KEY (workspace_id, dependency, task_id)
) {clustered};

CREATE TABLE cards (
    workspace_id BIGINT NOT NULL,
    agent TEXT {bytewise} NOT NULL,
    -- The bus name with whose connection it ends, unless it persists.
    connection TEXT,
    expires_at BIGINT NOT NULL,
    card TEXT NOT NULL,
    PRIMARY KEY (workspace_id, agent)
);
