-- Tokens are kept out of the documents, so that no copy, version or run can carry one.
CREATE TABLE hooks (
    token       {id} PRIMARY KEY,
    workflow_id {id} NOT NULL,
    node_id     {id} NOT NULL,
    UNIQUE (workflow_id, node_id)
);

-- A draft's trigger that waits for one event, for an author.
CREATE TABLE test_listeners (
    workflow_id {id} NOT NULL,
    node_id     {id} NOT NULL,
    generation  {id} NOT NULL,
    expires_at  BIGINT NOT NULL,
    refusal     TEXT NOT NULL, -- Why the last request was refused.
    event       {bytes}, -- NULL until one has come.
    PRIMARY KEY (workflow_id, node_id)
);
