-- How requests sign in to other systems. The table "credentials" is how callers sign in to this one.
CREATE TABLE outbound_credentials (
    name           {id} PRIMARY KEY,
    description    TEXT NOT NULL,
    settings       {bytes} NOT NULL, -- Sealed, like the grant.
    oauth_grant    {bytes} NOT NULL,
    changed_at     BIGINT NOT NULL,
    renewing_until BIGINT NOT NULL -- One process at a time asks the provider for a token.
);
