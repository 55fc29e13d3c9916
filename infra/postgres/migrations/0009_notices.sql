-- When the game started, or a clock last ran out. Every member is told of those.
ALTER TABLE lobby ADD COLUMN news_at timestamptz;
-- Every move rewrites its game's row. By default Postgres would compress it each time, since it is just over 2 KB.
ALTER TABLE lobby SET (toast_tuple_target = 4080);
-- The version up to which the members' webhooks have been told. While it is null, a move marks no such work.
ALTER TABLE games ADD COLUMN announced integer;
-- Counts the changes to the game's chat.
ALTER TABLE games ADD COLUMN chat integer NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN rematch uuid;

CREATE TABLE webhooks (
    id uuid PRIMARY KEY,
    player uuid NOT NULL REFERENCES players,
    url text NOT NULL,
    format text NOT NULL,
    events text[] NOT NULL,
    -- Signing needs the secret itself, so it cannot be stored hashed.
    secret text NOT NULL,
    -- This server's address when the webhook was made, for links if TURNBOOK_PUBLIC_URL is not set.
    origin text NOT NULL,
    request bytea,
    created_at timestamptz NOT NULL,
    -- When it was made, or last switched on again.
    active_since timestamptz NOT NULL,
    -- Nothing is sent before this, to keep within the receiver's rate limit.
    paused_until timestamptz NOT NULL,
    failing_since timestamptz,
    disabled text
);
CREATE INDEX webhooks_by_player ON webhooks (player);

CREATE TABLE deliveries (
    webhook uuid NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    id text NOT NULL,
    type text NOT NULL,
    game uuid,
    -- Tells the notice from others of its game, so that one which has lapsed can be recognised.
    notice text NOT NULL,
    data bytea NOT NULL,
    created_at timestamptz NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    status text NOT NULL DEFAULT 'pending',
    attempts integer NOT NULL DEFAULT 0,
    -- Null unless it is pending.
    due_at timestamptz,
    tried_at timestamptz,
    response_status integer,
    error text,
    PRIMARY KEY (webhook, id)
);
CREATE INDEX deliveries_due ON deliveries (webhook, due_at) WHERE due_at IS NOT NULL;

-- Written after the append, one writer at a time, so `position` rises in the order of the commits.
CREATE TABLE feed (
    position bigint PRIMARY KEY,
    game_id uuid NOT NULL,
    type text NOT NULL,
    body bytea NOT NULL,
    UNIQUE (game_id, type)
);

-- A position is at least the time in microseconds, so none is used twice, even after a restore has lost some.
CREATE FUNCTION add_to_feed(game uuid, types text[], bodies bytea[]) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    last bigint;
BEGIN
    PERFORM pg_advisory_xact_lock(1717921124, 0);
    SELECT greatest(max(position), least_revision()) INTO last FROM feed;
    INSERT INTO feed SELECT last + number, game, type, body
    FROM unnest(types, bodies) WITH ORDINALITY AS items (type, body, number) ON CONFLICT (game_id, type) DO NOTHING;
END
$$;

-- A line's `id` is its game's `chat` when it was written, and `changed` is that count when it last changed.
CREATE TABLE chat (
    game_id uuid NOT NULL,
    id integer NOT NULL,
    changed integer NOT NULL,
    room text NOT NULL,
    player uuid NOT NULL,
    name text NOT NULL,
    -- Null once its writer has deleted it.
    text text,
    time timestamptz NOT NULL,
    version integer NOT NULL,
    hidden boolean NOT NULL DEFAULT false,
    retry_key bytea,
    retry_request bytea,
    PRIMARY KEY (game_id, id)
);
CREATE INDEX chat_changes ON chat (game_id, changed);
CREATE INDEX chat_by_player ON chat (player);

CREATE TABLE blocks (
    player uuid NOT NULL REFERENCES players,
    blocked uuid NOT NULL REFERENCES players,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked);
