CREATE TABLE notifiers (
    id {id},
    workspace_id BIGINT NOT NULL REFERENCES workspaces,
    member_id BIGINT NOT NULL REFERENCES members,
    channel TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX notifiers_by_workspace ON notifiers (workspace_id);

-- The messages in Telegram that are notifications, each with the message of ours that it tells of.
CREATE TABLE telegram_notifications (
    source_id BIGINT NOT NULL,
    chat BIGINT NOT NULL,
    chat_message BIGINT NOT NULL,
    message_id BIGINT,
    PRIMARY KEY (source_id, chat, chat_message)
) {clustered};

-- For VAPID. With a new one, every browser would have to subscribe again.
ALTER TABLE hub ADD COLUMN push_key TEXT;
