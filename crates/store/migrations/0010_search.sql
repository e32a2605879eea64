-- Only within a workspace are ids in the order of commits, so the search index follows each on its own.
ALTER TABLE revisions ADD COLUMN workspace_id BIGINT NOT NULL DEFAULT 0;
CREATE INDEX revisions_by_workspace ON revisions (workspace_id, id);
