CREATE TABLE entries (
    number     {serial},
    id         {id} NOT NULL UNIQUE,
    form_id    {id} NOT NULL,
    revision   BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    search     TEXT NOT NULL, -- Its values in lower case.
    body       {bytes} NOT NULL
);
CREATE INDEX entries_by_form ON entries (form_id, number);
