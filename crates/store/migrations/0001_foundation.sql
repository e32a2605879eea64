-- Times are Unix milliseconds, and flags are 0 or 1. `{id}` and `{clustered}` are filled in for each database.

CREATE TABLE hub (
    hub_id TEXT NOT NULL,
    signing_key TEXT NOT NULL
);

CREATE TABLE workspaces (
    id {id},
    version BIGINT NOT NULL,
    settings TEXT NOT NULL
);

-- Accounts

CREATE TABLE members (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    is_owner BIGINT NOT NULL,
    email TEXT UNIQUE,
    secret_hash TEXT NOT NULL,
    generation BIGINT NOT NULL,
    roles TEXT NOT NULL,
    joined_after BIGINT NOT NULL,
    created_by TEXT,
    created_at BIGINT NOT NULL,
    last_seen_at BIGINT,
    removed BIGINT NOT NULL,
    -- Each broadcast up to this message has a row in `deliveries`. Each later one is unread.
    unfolded_through BIGINT NOT NULL,
    -- The ids that a bare reply acknowledges.
    last_poll TEXT NOT NULL,
    UNIQUE (workspace_id, name)
);

CREATE TABLE invitations (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    code_hash TEXT NOT NULL UNIQUE,
    created_by TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE bus_tokens (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    secret_hash TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    last_used_at BIGINT
);
CREATE INDEX bus_tokens_by_workspace ON bus_tokens (workspace_id);

-- The log of messages

CREATE TABLE threads (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    last_active_at BIGINT NOT NULL
);
CREATE INDEX threads_by_activity ON threads (workspace_id, last_active_at, id);
CREATE INDEX threads_by_kind ON threads (workspace_id, kind, last_active_at, id);

CREATE TABLE thread_members (
    thread_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    workspace_id BIGINT NOT NULL,
    last_active_at BIGINT NOT NULL,
    -- In a session: the event whose record was the first that this mind got.
    opening_event_id BIGINT,
    PRIMARY KEY (thread_id, name)
) {clustered};
CREATE INDEX thread_members_by_activity ON thread_members (workspace_id, name, last_active_at, thread_id);

CREATE TABLE messages (
    id {id},
    workspace_id BIGINT NOT NULL,
    thread_id BIGINT NOT NULL,
    role TEXT NOT NULL,
    sender TEXT NOT NULL,
    audience TEXT NOT NULL,
    reply_to_id BIGINT,
    created_at BIGINT NOT NULL,
    edited_at BIGINT,
    -- How many minds have it unread.
    minds_waiting BIGINT NOT NULL,
    -- It is from an agent to people, and none has read it.
    unseen BIGINT NOT NULL,
    target TEXT,
    addresses TEXT NOT NULL,
    mentions TEXT NOT NULL,
    counterpart TEXT,
    metadata TEXT NOT NULL,
    extra TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX messages_by_thread ON messages (thread_id, id);
CREATE INDEX messages_by_sender ON messages (thread_id, sender, id);
CREATE INDEX messages_by_counterpart ON messages (thread_id, counterpart, id) WHERE counterpart IS NOT NULL;
CREATE INDEX messages_by_time ON messages (workspace_id, role, created_at, id);
CREATE INDEX broadcasts ON messages (thread_id, audience, id) WHERE audience <> 'listed';

CREATE TABLE mentions (
    thread_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    PRIMARY KEY (thread_id, name, message_id)
) {clustered};

-- Each edit and deletion, for the search index to follow.
CREATE TABLE revisions (
    id {id},
    message_id BIGINT NOT NULL
);

CREATE TABLE files (
    id {id},
    message_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    content_type TEXT NOT NULL,
    size BIGINT NOT NULL,
    object_key TEXT NOT NULL UNIQUE
);
CREATE INDEX files_by_message ON files (message_id);

-- Objects that no message holds: uploads under way, and the files of deleted messages.
CREATE TABLE loose_objects (
    object_key TEXT PRIMARY KEY,
    remove_at BIGINT NOT NULL
) {clustered};

CREATE TABLE deliveries (
    member_id BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    thread_id BIGINT NOT NULL,
    progress TEXT NOT NULL,
    handed_at BIGINT NOT NULL,
    revised BIGINT NOT NULL,
    PRIMARY KEY (member_id, message_id)
) {clustered};
CREATE INDEX open_deliveries ON deliveries (member_id, progress, handed_at, message_id)
    WHERE progress <> 'acknowledged';

CREATE TABLE tallies (
    workspace_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    owner TEXT NOT NULL,
    thread_id BIGINT NOT NULL,
    count BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, kind, owner, thread_id)
) {clustered};

CREATE TABLE retries (
    workspace_id BIGINT NOT NULL,
    sender TEXT NOT NULL,
    scope TEXT NOT NULL,
    retry_key TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    digest TEXT NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (workspace_id, sender, scope, retry_key)
) {clustered};
CREATE INDEX retries_by_age ON retries (created_at);

-- The bus

-- One row for each address that may read a listed message of the main chat.
CREATE TABLE mail (
    workspace_id BIGINT NOT NULL,
    address TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    directed BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (workspace_id, address, message_id)
) {clustered};

-- Every address that a name on the bus has answered to, and every pattern that mail was sent to.
CREATE TABLE addresses (
    workspace_id BIGINT NOT NULL,
    is_pattern BIGINT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (workspace_id, is_pattern, address)
) {clustered};

CREATE TABLE bus_names (
    workspace_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    lease_hash TEXT,
    left_at BIGINT,
    PRIMARY KEY (workspace_id, name)
) {clustered};
CREATE INDEX present_bus_names ON bus_names (workspace_id) WHERE left_at IS NULL;

CREATE TABLE deferred_receipts (
    message_id BIGINT PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    sender TEXT NOT NULL,
    target TEXT NOT NULL,
    client_msg_id TEXT,
    acked_by TEXT
) {clustered};
CREATE INDEX due_receipts ON deferred_receipts (workspace_id, sender, message_id) WHERE acked_by IS NOT NULL;

CREATE TABLE dead_letters (
    workspace_id BIGINT NOT NULL,
    target TEXT NOT NULL,
    count BIGINT NOT NULL,
    last_at BIGINT NOT NULL,
    last_sender TEXT NOT NULL,
    PRIMARY KEY (workspace_id, target)
) {clustered};

-- Reactions

CREATE TABLE sources (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    secret TEXT NOT NULL,
    profile TEXT,
    created_at BIGINT NOT NULL,
    UNIQUE (workspace_id, name)
);

CREATE TABLE instructions (
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    doc TEXT NOT NULL,
    version BIGINT NOT NULL,
    saved_by TEXT NOT NULL,
    saved_at BIGINT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (workspace_id, doc, version)
);

CREATE TABLE events (
    id {id},
    workspace_id BIGINT NOT NULL,
    source_id BIGINT NOT NULL,
    source TEXT NOT NULL,
    -- The sender's own id for this delivery, by which a duplicate is found.
    delivery_key TEXT,
    type TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    decided_by TEXT,
    session_key TEXT,
    session_id BIGINT,
    profile TEXT,
    received_at BIGINT NOT NULL,
    payload_bytes BIGINT NOT NULL
);
CREATE INDEX events_by_workspace ON events (workspace_id, id);
CREATE INDEX events_by_status ON events (workspace_id, status, id);
CREATE INDEX events_by_source ON events (source_id, id);
CREATE INDEX pending_events ON events (source_id, status, id) WHERE status = 'pending';
CREATE UNIQUE INDEX events_by_delivery_key ON events (source_id, delivery_key) WHERE delivery_key IS NOT NULL;

-- Apart from `events`, so that a change of status does not write the payload again.
CREATE TABLE event_payloads (
    event_id BIGINT PRIMARY KEY,
    payload TEXT NOT NULL
);

CREATE TABLE sessions (
    thread_id BIGINT PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    source_id BIGINT,
    source TEXT,
    session_key TEXT,
    profile TEXT NOT NULL
) {clustered};
CREATE INDEX sessions_by_workspace ON sessions (workspace_id, thread_id);
CREATE INDEX sessions_by_source ON sessions (source_id, thread_id);
CREATE INDEX sessions_by_key ON sessions (source_id, session_key, thread_id);
