-- The queue is the pending runs that are not set aside for later.
UPDATE runs SET due_at = 0 WHERE status = 'pending' AND status <> 'completed';
CREATE INDEX runs_queued ON runs (workflow_id, max_concurrent, started_at, id) WHERE status = 'pending' AND due_at = 0;
CREATE INDEX runs_to_cancel ON runs (started_at, id) WHERE status = 'pending' AND due_at = 0 AND signal = 'cancel';

-- The work folder that a run stays with, if it has files there.
ALTER TABLE runs ADD COLUMN home {id} NOT NULL DEFAULT '';

-- These only pointed at pending runs.
{on postgres} DROP TABLE IF EXISTS river_job, river_leader, river_queue, river_client_queue, river_client, river_notification, river_migration CASCADE;
{on postgres} DROP TYPE IF EXISTS river_job_state CASCADE;

CREATE INDEX runs_by_status_alone ON runs (status, id) WHERE status <> 'completed';
CREATE INDEX runs_by_owner ON runs (owner_id, id);
CREATE INDEX runs_by_source ON runs (source, id);

CREATE INDEX thread_runs_by_run ON thread_runs (run_id);
CREATE INDEX ended_invocations_by_run ON ended_invocations (run_id);
INSERT INTO counters VALUES ('pruned_at', 0);
