CREATE TABLE analyses (
    game_id uuid PRIMARY KEY,
    -- The bot that makes it, and its version.
    analyst text NOT NULL,
    pieces integer NOT NULL,
    done integer NOT NULL DEFAULT 0,
    -- A line of JSON for each piece that is done, until they are put together as the result.
    findings bytea NOT NULL DEFAULT '',
    result bytea,
    failures integer NOT NULL DEFAULT 0
);
CREATE INDEX outbox_analyses ON outbox (owner) WHERE topic = 'analyses';
