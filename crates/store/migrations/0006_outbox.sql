CREATE TABLE outbox (
    id {id},
    workspace_id BIGINT NOT NULL,
    status TEXT NOT NULL,
    error TEXT,
    -- JSON, and the same in words.
    destination TEXT NOT NULL,
    recipient TEXT NOT NULL,
    carrier TEXT {bytewise} NOT NULL,
    -- A carrier's items of one lane go in the order of their ids.
    lane TEXT NOT NULL,
    thread_id BIGINT,
    message_id BIGINT,
    parts BIGINT NOT NULL,
    parts_sent BIGINT NOT NULL,
    failed_tries BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- A person's retry renews it.
    queued_at BIGINT NOT NULL,
    -- Set on one pending item of each lane: the one whose turn it is.
    due_at BIGINT,
    ended_at BIGINT
);
CREATE INDEX outbox_by_workspace ON outbox (workspace_id, id);
CREATE INDEX outbox_by_status ON outbox (workspace_id, status, id);
CREATE INDEX outbox_lanes ON outbox (carrier, lane, id) WHERE ended_at IS NULL;
CREATE INDEX outbox_turns ON outbox (workspace_id, carrier, due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX unsent_messages ON outbox (message_id) WHERE status <> 'sent';
CREATE INDEX outbox_by_age ON outbox (ended_at) WHERE ended_at IS NOT NULL;

-- The bodies of the requests that are still to be made.
CREATE TABLE outbox_parts (
    item_id BIGINT NOT NULL,
    part BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (item_id, part)
);

CREATE TABLE webhooks (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    url TEXT NOT NULL,
    secret TEXT NOT NULL,
    topics TEXT NOT NULL,
    disabled BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX webhooks_by_workspace ON webhooks (workspace_id);
