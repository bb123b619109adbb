CREATE TABLE memory (
    scope      {id} NOT NULL,
    scope_id   {id} NOT NULL,
    name       {id} NOT NULL,
    version    {id} NOT NULL, -- New at each write.
    expires_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    size       BIGINT NOT NULL,
    preview    TEXT NOT NULL,
    body       {bytes} NOT NULL,
    PRIMARY KEY (scope, scope_id, name)
);
CREATE INDEX memory_by_expiry ON memory (expires_at) WHERE expires_at > 0;

CREATE TABLE sessions (
    serial      {serial},
    id          {id} NOT NULL UNIQUE,
    workflow_id {id} NOT NULL,
    owner_id    {id} NOT NULL, -- Empty for a visitor's.
    name        TEXT NOT NULL,
    draft       BOOLEAN NOT NULL,
    status      {id} NOT NULL,
    run_id      {id} NOT NULL, -- That of the last turn.
    changes     BIGINT NOT NULL, -- Counts the changes to its messages.
    created_at  BIGINT NOT NULL,
    changed_at  BIGINT NOT NULL,
    metadata    {bytes} NOT NULL
);
CREATE INDEX sessions_by_workflow ON sessions (workflow_id, changed_at);
CREATE INDEX sessions_by_owner ON sessions (owner_id, changed_at);
CREATE INDEX sessions_by_time ON sessions (changed_at);

CREATE TABLE messages (
    id         {id} PRIMARY KEY,
    session_id {id} NOT NULL,
    number     BIGINT NOT NULL, -- The session's change that made it,
    revision   BIGINT NOT NULL, -- and the last that touched it.
    turn_id    {id} NOT NULL,
    role       {id} NOT NULL,
    status     {id} NOT NULL,
    created_at BIGINT NOT NULL,
    body       {bytes} NOT NULL
);
CREATE INDEX messages_by_number ON messages (session_id, number);
CREATE INDEX messages_by_revision ON messages (session_id, revision);
CREATE INDEX messages_by_turn ON messages (turn_id);
