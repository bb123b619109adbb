-- A row outlives its runs. A day's count is spread over a few shards, so that
-- runs which use one model seldom wait for each other's commits.
CREATE TABLE model_usage (
    day           BIGINT NOT NULL, -- Since 1970, in UTC.
    workflow_id   {id} NOT NULL,
    model         {id} NOT NULL,
    shard         BIGINT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    calls         BIGINT NOT NULL,
    PRIMARY KEY (day, workflow_id, model, shard)
);
