-- Times are microseconds since 1970, and 0 is no time. {id}, {bytes} and
-- {serial} are spelt differently by each database.

CREATE TABLE counters (
    name  {id} PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('generation', 1);

CREATE TABLE documents (
    kind       {id} NOT NULL,
    id         {id} NOT NULL,
    body       {bytes} NOT NULL,
    changed_at BIGINT NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE TABLE audit (
    id       {serial},
    at       BIGINT NOT NULL,
    actor_id {id} NOT NULL,
    actor    TEXT NOT NULL,
    action   {id} NOT NULL,
    target   {id} NOT NULL,
    detail   {bytes} NOT NULL
);

CREATE TABLE workflows (
    id          {id} PRIMARY KEY,
    name        TEXT NOT NULL,
    search_name TEXT NOT NULL,
    description TEXT NOT NULL,
    owner_id    {id} NOT NULL,
    revision    BIGINT NOT NULL,
    published   BIGINT NOT NULL, -- The version that runs, or 0.
    created_at  BIGINT NOT NULL,
    changed_at  BIGINT NOT NULL,
    draft       {bytes} -- NULL while it equals the published version.
);

CREATE TABLE versions (
    workflow_id {id} NOT NULL,
    number      BIGINT NOT NULL,
    author      TEXT NOT NULL,
    note        TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    document    {bytes} NOT NULL,
    PRIMARY KEY (workflow_id, number)
);

-- All that a run is pinned to, by its hash.
CREATE TABLE definitions (
    hash {id} PRIMARY KEY,
    body {bytes} NOT NULL
);

CREATE TABLE runs (
    id              {id} PRIMARY KEY,
    workflow_id     {id} NOT NULL,
    version         BIGINT NOT NULL,
    definition      {id} NOT NULL,
    owner_id        {id} NOT NULL,
    source          {id} NOT NULL,
    parent_id       {id} NOT NULL,
    root_id         {id} NOT NULL,
    rerun_of        {id} NOT NULL,
    unlisted        BOOLEAN NOT NULL,
    max_concurrent  BIGINT NOT NULL,
    idempotency_key {id} NOT NULL,
    payload_digest  {id} NOT NULL,
    status          {id} NOT NULL,
    signal          {id} NOT NULL,
    fence           BIGINT NOT NULL,
    holder          {id} NOT NULL,
    crashed         BOOLEAN NOT NULL,
    -- When the sweeper next looks: a running run's lease, a paused one's timer,
    -- or the time to offer a pending one again.
    due_at          BIGINT NOT NULL,
    records         BIGINT NOT NULL,
    started_at      BIGINT NOT NULL,
    ended_at        BIGINT NOT NULL,
    summary         {bytes} NOT NULL
);
-- The partial indexes cost nothing to a run that completes in one commit.
CREATE INDEX runs_by_workflow ON runs (workflow_id, id);
CREATE INDEX runs_by_status ON runs (status, workflow_id, id) WHERE status <> 'completed';
CREATE INDEX runs_by_due ON runs (due_at) WHERE due_at > 0;
CREATE INDEX runs_by_parent ON runs (parent_id, id) WHERE parent_id <> '';
CREATE UNIQUE INDEX runs_by_key ON runs (workflow_id, owner_id, idempotency_key) WHERE idempotency_key <> '';

CREATE TABLE journal (
    run_id    {id} NOT NULL,
    first     BIGINT NOT NULL, -- Records are numbered from 1.
    last      BIGINT NOT NULL,
    first_job BIGINT NOT NULL, -- The range of the jobs that finish here.
    last_job  BIGINT NOT NULL,
    shown     {bytes} NOT NULL,
    sealed    {bytes}, -- The same records with their secrets, encrypted.
    PRIMARY KEY (run_id, first)
);

CREATE TABLE snapshots (
    run_id  {id} PRIMARY KEY,
    format  BIGINT NOT NULL,
    records BIGINT NOT NULL,
    sealed  {bytes} NOT NULL
);

CREATE TABLE blobs (
    id     {id} NOT NULL,
    part   BIGINT NOT NULL,
    run_id {id} NOT NULL,
    data   {bytes} NOT NULL,
    PRIMARY KEY (id, part)
);
CREATE INDEX blobs_by_run ON blobs (run_id);

CREATE TABLE mail (
    id     {serial},
    run_id {id} NOT NULL,
    sealed {bytes} NOT NULL
);
CREATE INDEX mail_by_run ON mail (run_id, id);

CREATE TABLE questions (
    id          {id} PRIMARY KEY,
    run_id      {id} NOT NULL,
    root_id     {id} NOT NULL,
    workflow_id {id} NOT NULL,
    owner_id    {id} NOT NULL,
    kind        {id} NOT NULL,
    status      {id} NOT NULL,
    created_at  BIGINT NOT NULL,
    due_at      BIGINT NOT NULL,
    settled_at  BIGINT NOT NULL,
    settled_by  {id} NOT NULL,
    body        {bytes} NOT NULL,
    answer      {bytes}
);
CREATE INDEX questions_by_root ON questions (root_id, run_id);
CREATE INDEX questions_for_people ON questions (status, created_at, id) WHERE kind <> 'timer' AND kind <> 'callback';
CREATE INDEX questions_by_due ON questions (due_at) WHERE status = 'pending' AND due_at > 0;

-- The turns that a rate limit has given out, until they can no longer matter.
CREATE TABLE turns (
    identifier {id} NOT NULL,
    job_id     {id} NOT NULL,
    at         BIGINT NOT NULL,
    keep_until BIGINT NOT NULL,
    PRIMARY KEY (identifier, job_id)
);
CREATE INDEX turns_by_time ON turns (identifier, at);
CREATE INDEX turns_by_age ON turns (keep_until);

-- Who may answer a question, in lower case. One with no rows names nobody.
CREATE TABLE approvers (
    question_id {id} NOT NULL,
    name        {id} NOT NULL,
    PRIMARY KEY (question_id, name)
);
