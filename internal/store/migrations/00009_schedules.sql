-- A scheduled trigger's plan and state. It outlasts unpublishing, unlike its row in triggers.
CREATE TABLE schedules (
    workflow_id {id} NOT NULL,
    node_id     {id} NOT NULL,
    config_id   {id} NOT NULL,
    due_at      BIGINT NOT NULL,
    plan        {bytes} NOT NULL,
    state       {bytes} NOT NULL,
    PRIMARY KEY (workflow_id, config_id, node_id)
);
CREATE INDEX schedules_by_due ON schedules (due_at) WHERE due_at > 0;

-- FlowDrop's trigger configurations. Their workflow may be missing.
CREATE TABLE trigger_configs (
    id          {id} PRIMARY KEY,
    workflow_id {id} NOT NULL,
    body        {bytes} NOT NULL
);
CREATE INDEX trigger_configs_by_workflow ON trigger_configs (workflow_id, id);

-- The invoked runs that have ended. Each has its own millisecond, in the order of their commits.
CREATE TABLE ended_invocations (
    millisecond BIGINT PRIMARY KEY,
    run_id      {id} NOT NULL
);
INSERT INTO counters VALUES ('ended_invocations', 0);
