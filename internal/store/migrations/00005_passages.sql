CREATE TABLE passages (
    serial      {serial},
    collection  {id} NOT NULL,
    document_id {id} NOT NULL,
    chunk       BIGINT NOT NULL,
    model       {id} NOT NULL, -- Empty if there is no vector.
    vector      {bytes},       -- Little-endian float32, scaled to length 1.
    words       TEXT NOT NULL, -- The title and the text, as the index reads them.
    body        {bytes} NOT NULL,
    source      {bytes},       -- Only the first chunk has it.
    UNIQUE (collection, document_id, chunk)
);
CREATE INDEX passages_by_model ON passages (collection, model);

{on postgres} ALTER TABLE passages ADD COLUMN stems tsvector GENERATED ALWAYS AS (to_tsvector('english', words)) STORED;
{on postgres} CREATE INDEX passages_by_stem ON passages USING gin (stems);

{on sqlite} CREATE VIRTUAL TABLE passage_stems USING fts5(words, content = passages, content_rowid = serial, tokenize = 'porter ascii');
{on sqlite} CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
{on sqlite}     INSERT INTO passage_stems (rowid, words) VALUES (new.serial, new.words);
{on sqlite} END;
{on sqlite} CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
{on sqlite}     INSERT INTO passage_stems (passage_stems, rowid, words) VALUES ('delete', old.serial, old.words);
{on sqlite} END;
