-- Several nodes on one database. A hub that runs alone leaves all of this empty.

CREATE TABLE nodes (
    id {id},
    -- By the database's clock.
    seen_at BIGINT NOT NULL,
    -- The server process of its pulse, which ends at once if the node is killed.
    pid BIGINT NOT NULL
);

-- The node that does the workspace's background work.
ALTER TABLE workspaces ADD COLUMN steward BIGINT NOT NULL DEFAULT 0;

-- What each batch means for the other nodes. A workspace's rows have no gaps.
CREATE TABLE feed (
    workspace_id BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    signals TEXT NOT NULL,
    PRIMARY KEY (workspace_id, seq)
);

CREATE TABLE connections (
    id BIGINT PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    node_id BIGINT NOT NULL,
    connection TEXT NOT NULL
);
CREATE INDEX connections_by_workspace ON connections (workspace_id);
CREATE INDEX connections_by_node ON connections (node_id);
