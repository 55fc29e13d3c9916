-- What is no decision, and what a list needs. A tournament's log is in `entries`, under its own id.
CREATE TABLE tournaments (
    id uuid PRIMARY KEY,
    key bytea NOT NULL,
    invite text NOT NULL,
    watch_key text NOT NULL,
    key_changes bytea[] NOT NULL DEFAULT '{}',
    revision bigint NOT NULL DEFAULT 0,
    hidden boolean NOT NULL DEFAULT false,
    host uuid NOT NULL,
    ruleset text NOT NULL,
    visibility text NOT NULL,
    created_at timestamptz NOT NULL,
    -- Written with each append.
    status text NOT NULL,
    members uuid[] NOT NULL,
    players uuid[] NOT NULL,
    summary bytea NOT NULL
) WITH (fillfactor = 70);
CREATE INDEX tournaments_newest ON tournaments (created_at, id) WHERE visibility = 'public';
CREATE INDEX tournaments_by_status ON tournaments (status, created_at, id) WHERE visibility = 'public';
CREATE INDEX tournaments_by_host ON tournaments (host, created_at, id);
CREATE INDEX tournaments_by_member ON tournaments USING gin (members) WITH (fastupdate = off);

-- Ed25519 keys. The first server to start makes one, and the newest signs receipts.
-- A retired one keeps only its public half.
CREATE TABLE signing_keys (
    number integer PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    private bytea CHECK (length(private) = 32),
    public bytea CHECK (length(public) = 32),
    CHECK ((private IS NULL) <> (public IS NULL))
);

-- A table of a duplicate round, until that round ends. Only its own players may see it.
ALTER TABLE games ADD COLUMN sealed boolean NOT NULL DEFAULT false;

-- Gives the tournament's metadata in the same form as a game's, or null if nothing was appended.
CREATE FUNCTION append_tournament(log uuid, append jsonb) RETURNS text
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    revised bigint := least_revision();
    given record;
    tournament record;
    job record;
BEGIN
    SELECT * INTO given FROM jsonb_populate_record(
        NULL::tournaments, (append -> 'row') || coalesce(append -> 'metadata', '{}')
    );
    IF append ? 'metadata' THEN
        INSERT INTO tournaments (
            id, key, invite, watch_key, host, ruleset, visibility, created_at, status, members, players, summary
        ) VALUES (
            log, given.key, given.invite, given.watch_key, given.host, given.ruleset, given.visibility,
            given.created_at, given.status, given.members, given.players, given.summary
        ) ON CONFLICT DO NOTHING;
    ELSE
        PERFORM FROM tournaments WHERE id = log FOR UPDATE;
    END IF;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF NOT add_entries(log, append) THEN
        RETURN NULL;
    END IF;
    UPDATE tournaments SET status = given.status, summary = given.summary, revision = greatest(revision + 1, revised)
    WHERE id = log RETURNING * INTO tournament;
    -- Only if they differ: writing a large array stores it anew, and adds an index entry for each member.
    IF tournament.players <> given.players THEN
        UPDATE tournaments SET members = given.members, players = given.players WHERE id = log;
    END IF;
    FOR job IN SELECT * FROM jsonb_populate_recordset(NULL::outbox, append -> 'work') LOOP
        PERFORM mark_work(log, job.topic, given.host, job.due_at, job.background);
    END LOOP;
    RETURN json_build_array(
        encode(tournament.key, 'hex'), tournament.invite, tournament.watch_key, 0, 0, '{}'::json, tournament.revision,
        tournament.hidden
    );
END
$$;

-- Opens a sealed game that has ended: lists it, and marks the work that was held back. `change` has its row and work.
CREATE FUNCTION unseal_game(log uuid, change jsonb) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    revised bigint := least_revision();
    shown record;
    job record;
BEGIN
    UPDATE games SET sealed = false, revision = greatest(revision + 1, revised) WHERE id = log AND sealed;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT * INTO shown FROM jsonb_populate_record(NULL::lobby, change -> 'row');
    UPDATE lobby SET public = shown.public, rated = shown.rated, members = shown.members, body = shown.body
    WHERE game_id = log;
    FOR job IN SELECT * FROM jsonb_populate_recordset(NULL::outbox, change -> 'work') LOOP
        PERFORM mark_work(log, job.topic, shown.host, job.due_at, job.background);
    END LOOP;
END
$$;

-- Gives the game's metadata as a JSON array, or null if nothing was appended.
CREATE OR REPLACE FUNCTION append_game(log uuid, append jsonb) RETURNS text
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    revised bigint := least_revision();
    needed jsonb := coalesce(append -> 'if_orders', '{}');
    who uuid := append ->> 'owner';
    game record;
    shown record;
    job record;
BEGIN
    IF append ? 'metadata' THEN
        SELECT * INTO game FROM jsonb_populate_record(NULL::games, append -> 'metadata');
        INSERT INTO games (id, key, invite, watch_key, pace_ms, hidden, sealed, revision) VALUES (
            log, game.key, game.invite, game.watch_key, game.pace_ms, coalesce(game.hidden, false),
            coalesce(game.sealed, false), revised
        ) ON CONFLICT DO NOTHING RETURNING * INTO game;
    ELSE
        UPDATE games SET revision = greatest(revision + 1, revised) WHERE id = log AND orders @> needed
        RETURNING * INTO game;
    END IF;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF NOT add_entries(log, append) THEN
        RETURN NULL;
    END IF;

    shown := jsonb_populate_record(NULL::lobby, append -> 'row');
    -- The row nearly always exists, and an UPDATE costs less than an upsert. It loops only if a rebuild adds the row.
    LOOP
        UPDATE lobby SET
            version = shown.version, ruleset = shown.ruleset, status = shown.status, public = shown.public,
            copied = shown.copied, rated = shown.rated, host = shown.host, members = shown.members,
            players = shown.players, waited = shown.waited, undo_asked = shown.undo_asked, tags = shown.tags,
            created_at = shown.created_at, ended_at = shown.ended_at, body = shown.body, news_at = shown.news_at
        WHERE game_id = log;
        EXIT WHEN FOUND;
        INSERT INTO lobby (
            game_id, version, ruleset, status, public, copied, rated, host, members, players, waited, undo_asked, tags,
            created_at, ended_at, body, news_at
        ) VALUES (
            log, shown.version, shown.ruleset, shown.status, shown.public, shown.copied, shown.rated, shown.host,
            shown.members, shown.players, shown.waited, shown.undo_asked, shown.tags, shown.created_at,
            shown.ended_at, shown.body, shown.news_at
        ) ON CONFLICT DO NOTHING;
        EXIT WHEN FOUND;
    END LOOP;

    IF shown.ended_at IS NOT NULL THEN
        DELETE FROM order_keys WHERE game_id = log;
        DELETE FROM outbox WHERE log_id = log AND topic IN ('bots', 'clocks');
    END IF;
    IF append ? 'work' THEN
        FOR job IN SELECT * FROM jsonb_populate_recordset(NULL::outbox, append -> 'work') LOOP
            IF job.topic = 'bots' THEN
                job.due_at := job.due_at + game.pace_ms * interval '1 ms';
            END IF;
            PERFORM mark_work(log, job.topic, who, job.due_at, job.background);
        END LOOP;
    END IF;
    -- Any entry may be the one that a standing order answers, or that makes it lapse.
    IF game.orders <> '{}' THEN
        PERFORM mark_work(log, 'clocks', who, (append ->> 'time')::timestamptz, false);
    END IF;
    IF game.announced IS NOT NULL THEN
        PERFORM mark_work(log, 'notices', who, (append ->> 'time')::timestamptz, false);
    END IF;
    RETURN json_build_array(
        encode(game.key, 'hex'), game.invite, game.watch_key, game.pace_ms, game.watchers, game.orders, game.revision,
        game.hidden, game.chat, game.rematch, game.sealed
    );
END
$$;
