-- The snapshots that clients save. Those in "snapshots" are the engine's own.
CREATE TABLE saved_snapshots (
    id           {serial},
    execution_id {id} NOT NULL UNIQUE,
    workflow_id  {id} NOT NULL,
    thread_id    {id} NOT NULL,
    owner_id     {id} NOT NULL,
    status       {id} NOT NULL,
    node_count   BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    changed_at   BIGINT NOT NULL,
    body         {bytes} NOT NULL
);

-- A row is written before its run, which may then never start.
CREATE TABLE thread_runs (
    workflow_id {id} NOT NULL,
    owner_id    {id} NOT NULL,
    thread_id   {id} NOT NULL,
    run_id      {id} NOT NULL,
    PRIMARY KEY (workflow_id, owner_id, thread_id, run_id)
);
