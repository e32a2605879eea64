-- Who asked whom. How far an errand has come follows from the replies to its request, or from its session's runs.
CREATE TABLE errands (
    request_id BIGINT PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    caller TEXT NOT NULL,
    agent TEXT NOT NULL,
    context TEXT NOT NULL,
    -- The caller's own id for the request.
    request_key TEXT NOT NULL,
    -- Null if the agent is a mind.
    session_id BIGINT,
    cancelled_at BIGINT
) {clustered};
CREATE INDEX errands_by_context ON errands (workspace_id, caller, agent, context, request_id);

CREATE INDEX replies ON messages (reply_to_id, id) WHERE reply_to_id IS NOT NULL;
CREATE INDEX runs_by_request ON runs (session_id, request_id, id);
