-- A file's bytes are the blob of the same id, which belongs to no one run.
CREATE TABLE files (
    id          {id} PRIMARY KEY,
    name        TEXT NOT NULL,
    media_type  TEXT NOT NULL,
    size        BIGINT NOT NULL, -- It is -1 while the file is being written or deleted.
    uploader_id {id} NOT NULL,
    changed_at  BIGINT NOT NULL
);

-- The runs that made a file or started with it. It is kept for as long as one of them is.
CREATE TABLE run_files (
    file_id {id} NOT NULL,
    run_id  {id} NOT NULL,
    PRIMARY KEY (file_id, run_id)
);
CREATE INDEX run_files_by_run ON run_files (run_id);
