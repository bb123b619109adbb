CREATE TABLE users (
    id         {id} PRIMARY KEY,
    name       TEXT NOT NULL,
    email      TEXT NOT NULL,
    name_key   {id} NOT NULL UNIQUE, -- The two in lower case.
    email_key  {id} UNIQUE,
    password   TEXT NOT NULL, -- A hash, or empty for a user who has only tokens.
    roles      {bytes} NOT NULL,
    disabled   BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL
);

-- API tokens and sessions.
CREATE TABLE credentials (
    id         {id} PRIMARY KEY,
    hash       {id} NOT NULL UNIQUE,
    kind       {id} NOT NULL,
    user_id    {id} NOT NULL,
    name       TEXT NOT NULL,
    scopes     {bytes} NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    used_at    BIGINT NOT NULL
);
CREATE INDEX credentials_by_user ON credentials (user_id, kind);

-- Wrong passwords, for as long as they count against the limit.
CREATE TABLE failed_sign_ins (
    account {id} NOT NULL,
    address {id} NOT NULL,
    at      BIGINT NOT NULL
);
CREATE INDEX failed_sign_ins_by_account ON failed_sign_ins (account, at);
CREATE INDEX failed_sign_ins_by_age ON failed_sign_ins (at);

CREATE TABLE secrets (
    name        {id} PRIMARY KEY,
    description TEXT NOT NULL,
    workflows   {bytes} NOT NULL,
    hosts       {bytes} NOT NULL,
    sealed      {bytes} NOT NULL,
    changed_at  BIGINT NOT NULL
);
