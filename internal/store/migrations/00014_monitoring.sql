-- What finds a run: each of its labels as "name value", and as the value alone.
CREATE TABLE run_labels (
    term   {id} NOT NULL,
    run_id {id} NOT NULL,
    PRIMARY KEY (term, run_id)
);
CREATE INDEX run_labels_by_run ON run_labels (run_id);

CREATE INDEX runs_by_earlier ON runs (rerun_of) WHERE rerun_of <> '';

-- The schedule that started a run.
CREATE TABLE schedule_runs (
    run_id    {id} PRIMARY KEY,
    node_id   {id} NOT NULL,
    config_id {id} NOT NULL
);
ALTER TABLE schedules ADD COLUMN succeeded_at BIGINT NOT NULL DEFAULT 0;

-- What a workflow's runs did in one step of a chart. The empty id stands for all workflows.
CREATE TABLE run_tallies (
    step        BIGINT NOT NULL,
    workflow_id {id} NOT NULL,
    at          BIGINT NOT NULL,
    started     BIGINT NOT NULL,
    completed   BIGINT NOT NULL,
    failed      BIGINT NOT NULL,
    cancelled   BIGINT NOT NULL,
    took        BIGINT NOT NULL,
    longest     BIGINT NOT NULL,
    queued      BIGINT NOT NULL,
    PRIMARY KEY (step, workflow_id, at)
);
CREATE INDEX run_tallies_by_age ON run_tallies (step, at);

CREATE TABLE processes (
    id         {id} PRIMARY KEY,
    host       TEXT NOT NULL,
    role       TEXT NOT NULL,
    version    TEXT NOT NULL,
    home       TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    seen_at    BIGINT NOT NULL,
    places     BIGINT NOT NULL,
    in_use     BIGINT NOT NULL
);
