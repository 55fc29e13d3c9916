-- Work that follows from an append. A log has at most one row for each topic, in the same shard as its entries.
CREATE TABLE outbox (
    log_id uuid NOT NULL,
    topic text NOT NULL,
    owner uuid NOT NULL,
    -- Nobody is waiting for it, so other work goes first.
    background boolean NOT NULL DEFAULT false,
    -- While it is claimed, this is when the lease ends.
    due_at timestamptz NOT NULL,
    claim uuid,
    attempts integer NOT NULL DEFAULT 0,
    error text,
    PRIMARY KEY (log_id, topic)
) WITH (fillfactor = 70);
CREATE INDEX outbox_due ON outbox (due_at);
-- Every read of a rating asks whether a game is waiting to be counted.
CREATE INDEX outbox_ratings ON outbox (log_id) WHERE topic = 'ratings';

-- The idempotency keys of standing orders, which add no entry that could hold them.
CREATE TABLE order_keys (
    game_id uuid NOT NULL,
    key bytea NOT NULL,
    request bytea NOT NULL,
    player uuid NOT NULL,
    used_at timestamptz NOT NULL,
    PRIMARY KEY (game_id, key)
);

-- What each player's new games have stored on the last day that they made one.
CREATE TABLE storage_used (
    player uuid PRIMARY KEY,
    day date NOT NULL,
    bytes bigint NOT NULL
) WITH (fillfactor = 70);

ALTER TABLE campaigns ADD COLUMN revision bigint NOT NULL DEFAULT 0;

INSERT INTO outbox (log_id, topic, owner, due_at)
SELECT id, 'bots', host, bot_due_at FROM games JOIN lobby ON game_id = id WHERE bot_due_at IS NOT NULL;
INSERT INTO outbox (log_id, topic, owner, due_at)
SELECT id, 'clocks', host, clock_due_at FROM games JOIN lobby ON game_id = id WHERE clock_due_at IS NOT NULL;
INSERT INTO outbox (log_id, topic, owner, due_at)
SELECT game_id, 'ratings', host, ended_at FROM lobby WHERE rated AND status = 'finished' AND skills_before IS NULL;
INSERT INTO outbox (log_id, topic, owner, due_at)
SELECT id, 'campaigns', host, created_at FROM campaigns WHERE NOT over;

DROP FUNCTION append_to;
ALTER TABLE games DROP COLUMN bot_due_at;
ALTER TABLE games DROP COLUMN clock_due_at;
DROP INDEX lobby_uncounted;
DROP INDEX lobby_ended;
CREATE INDEX lobby_rated ON lobby (ruleset, ended_at, game_id) WHERE rated AND status = 'finished';

-- Every write to a log is one call of a function below. Citus hands the whole call to the worker that has the log.
-- Locks are taken in this order: games or campaigns, entries, lobby, listings, order_keys, outbox.

-- A revision is at least the time in microseconds, so none is used twice, even after a failover has lost some.
CREATE FUNCTION least_revision() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT (extract(epoch FROM now()) * 1000000)::bigint
$$;

-- Marking work clears any claim on it, so a handler that is running cannot remove the new mark.
CREATE FUNCTION mark_work(log uuid, kind text, who uuid, due timestamptz, can_wait boolean) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO outbox (log_id, topic, owner, due_at, background) VALUES (log, kind, who, due, can_wait)
    ON CONFLICT (log_id, topic) DO UPDATE SET
        owner = excluded.owner, due_at = excluded.due_at, background = excluded.background,
        claim = NULL, attempts = 0, error = NULL;
END
$$;

-- False if the log does not end in the hash that the entries were chained to.
CREATE FUNCTION add_entries(log uuid, append jsonb) RETURNS boolean
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    previous text := append ->> 'previous';
    head record;
    before integer;
BEGIN
    head := jsonb_populate_record(NULL::entries, append -> 'entries' -> 0);
    before := head.version - 1;
    IF before > 0 THEN
        PERFORM FROM entries WHERE game_id = log AND version = before AND hash = previous;
        IF NOT FOUND THEN
            RETURN false;
        END IF;
    END IF;
    -- Two entries decided from one state claim the same (game_id, version), so only one lands.
    INSERT INTO entries (game_id, version, body, hash, retry_key, retry_request)
    VALUES (log, head.version, head.body, head.hash, head.retry_key, head.retry_request) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        IF before = 0 THEN
            RAISE unique_violation USING MESSAGE = 'a new log has the id of entries that are stored already';
        END IF;
        RETURN false;
    END IF;
    IF jsonb_array_length(append -> 'entries') > 1 THEN
        INSERT INTO entries (game_id, version, body, hash, retry_key, retry_request)
        SELECT log, version, body, hash, retry_key, retry_request
        FROM jsonb_populate_recordset(NULL::entries, (append -> 'entries') - 0);
    END IF;
    RETURN true;
END
$$;

-- Gives the game's metadata as a JSON array, or null if nothing was appended.
CREATE FUNCTION append_game(log uuid, append jsonb) RETURNS text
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
        INSERT INTO games (id, key, invite, watch_key, pace_ms, revision)
        VALUES (log, game.key, game.invite, game.watch_key, game.pace_ms, revised)
        ON CONFLICT DO NOTHING RETURNING * INTO game;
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

    SELECT * INTO shown FROM jsonb_populate_record(NULL::lobby, append -> 'row');
    INSERT INTO lobby (
        game_id, version, ruleset, status, public, copied, rated, host, members, players, waited, undo_asked, tags,
        created_at, ended_at, body
    ) VALUES (
        log, shown.version, shown.ruleset, shown.status, shown.public, shown.copied, shown.rated, shown.host,
        shown.members, shown.players, shown.waited, shown.undo_asked, shown.tags, shown.created_at, shown.ended_at,
        shown.body
    ) ON CONFLICT (game_id) DO UPDATE SET
        version = excluded.version, ruleset = excluded.ruleset, status = excluded.status, public = excluded.public,
        copied = excluded.copied, rated = excluded.rated, host = excluded.host, members = excluded.members,
        players = excluded.players, waited = excluded.waited, undo_asked = excluded.undo_asked, tags = excluded.tags,
        created_at = excluded.created_at, ended_at = excluded.ended_at, body = excluded.body;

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
    RETURN json_build_array(
        encode(game.key, 'hex'), game.invite, game.watch_key, game.pace_ms, game.watchers, game.orders, game.revision,
        game.hidden
    );
END
$$;

-- Gives the campaign's metadata in the same form, or null if nothing was appended.
CREATE FUNCTION append_campaign(log uuid, append jsonb) RETURNS text
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    revised bigint := least_revision();
    given record;
    campaign record;
    job record;
BEGIN
    SELECT * INTO given FROM jsonb_populate_record(
        NULL::campaigns, (append -> 'row') || coalesce(append -> 'metadata', '{}')
    );
    IF append ? 'metadata' THEN
        INSERT INTO campaigns (id, key, invite, watch_key, host, created_at, members, over)
        VALUES (log, given.key, given.invite, given.watch_key, given.host, given.created_at, given.members, given.over)
        ON CONFLICT DO NOTHING;
    ELSE
        PERFORM FROM campaigns WHERE id = log FOR UPDATE;
    END IF;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF NOT add_entries(log, append) THEN
        RETURN NULL;
    END IF;
    UPDATE campaigns SET members = given.members, over = given.over, revision = greatest(revision + 1, revised)
    WHERE id = log RETURNING * INTO campaign;
    FOR job IN SELECT * FROM jsonb_populate_recordset(NULL::outbox, append -> 'work') LOOP
        PERFORM mark_work(log, job.topic, given.host, job.due_at, job.background);
    END LOOP;
    RETURN json_build_array(
        encode(campaign.key, 'hex'), campaign.invite, campaign.watch_key, 0, 0, '{}'::json, campaign.revision,
        campaign.hidden
    );
END
$$;

CREATE FUNCTION set_pace(log uuid, pace integer, who uuid, due timestamptz, can_wait boolean) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    revised bigint := least_revision();
BEGIN
    UPDATE games SET pace_ms = pace, revision = greatest(revision + 1, revised) WHERE id = log;
    PERFORM mark_work(log, 'bots', who, due, can_wait);
END
$$;

-- Replaces a seat's standing order with what `given` holds for it. If the key was used before, this changes nothing and
-- gives the digest of that earlier request. Only each player's newest keys in a game are kept.
CREATE FUNCTION set_order(
    log uuid, seat text, given jsonb, sender uuid, sent_key bytea, sent_request bytea, keys_kept integer, who uuid,
    due timestamptz
) RETURNS bytea LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    revised bigint := least_revision();
    earlier bytea;
    cutoff timestamptz;
BEGIN
    PERFORM FROM games WHERE id = log FOR UPDATE;
    IF sent_key IS NOT NULL THEN
        SELECT request INTO earlier FROM order_keys WHERE game_id = log AND key = sent_key;
        IF FOUND THEN
            RETURN earlier;
        END IF;
        INSERT INTO order_keys VALUES (log, sent_key, sent_request, sender, due);
        SELECT used_at INTO cutoff FROM order_keys WHERE game_id = log AND player = sender
        ORDER BY used_at DESC OFFSET keys_kept LIMIT 1;
        DELETE FROM order_keys WHERE game_id = log AND player = sender AND used_at <= cutoff;
    END IF;
    UPDATE games SET orders = (orders - seat) || given, revision = greatest(revision + 1, revised) WHERE id = log;
    PERFORM mark_work(log, 'clocks', who, due, false);
    RETURN NULL;
END
$$;
