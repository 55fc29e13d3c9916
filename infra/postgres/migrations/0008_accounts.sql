-- A deleted player keeps a row, with no name, because logs and ratings name the id.
ALTER TABLE players ADD COLUMN handle text;
ALTER TABLE players ADD COLUMN deleted_at timestamptz;
CREATE INDEX players_deleted ON players (deleted_at) WHERE deleted_at IS NOT NULL;

CREATE TABLE accounts (
    player uuid PRIMARY KEY REFERENCES players,
    -- The handle in lower case. Postgres's own lower() depends on the database's locale.
    handle_key text NOT NULL UNIQUE,
    password_hash text NOT NULL,
    -- Digests of the unused recovery codes, and of the addresses that have signed in.
    recovery_codes bytea[] NOT NULL,
    known_addresses bytea[] NOT NULL
);

ALTER TABLE tokens ADD COLUMN expires_at timestamptz;
ALTER TABLE tokens ADD COLUMN last_used_at timestamptz;
ALTER TABLE tokens ADD COLUMN app text;
-- Until then, this token may set a password without the old one.
ALTER TABLE tokens ADD COLUMN may_reset_until timestamptz;
ALTER TABLE revoked_tokens ADD COLUMN expires_at timestamptz;
ALTER TABLE revoked_tokens ADD COLUMN last_used_at timestamptz;
ALTER TABLE revoked_tokens ADD COLUMN app text;

-- Device links and OAuth's authorization codes. Each is traded for one token.
CREATE TABLE one_time_codes (
    hash bytea PRIMARY KEY,
    player uuid NOT NULL REFERENCES players,
    -- The code dies with the token that made it. Null for one that the operator made.
    made_by uuid REFERENCES tokens (id) ON DELETE CASCADE,
    made_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz NOT NULL,
    -- What an app was granted. Null for a device link.
    granted jsonb,
    traded_for uuid
);
CREATE INDEX one_time_codes_by_player ON one_time_codes (player, made_at);
CREATE INDEX one_time_codes_by_maker ON one_time_codes (made_by);

CREATE INDEX lobby_rated_by_player ON lobby USING gin (players) WITH (fastupdate = off)
    WHERE rated AND status = 'finished';
