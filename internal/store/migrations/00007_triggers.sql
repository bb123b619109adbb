CREATE TABLE triggers (
    topic       {id} NOT NULL,
    workflow_id {id} NOT NULL,
    node_id     {id} NOT NULL,
    config_id   {id} NOT NULL, -- Empty where the node's own settings say what it listens to.
    PRIMARY KEY (topic, workflow_id, node_id, config_id)
);
CREATE INDEX triggers_by_workflow ON triggers (workflow_id);
