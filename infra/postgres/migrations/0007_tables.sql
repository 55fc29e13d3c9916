-- The idempotency keys of the last few changes of keys, which add no entry that could hold them.
ALTER TABLE games ADD COLUMN key_changes bytea[] NOT NULL DEFAULT '{}';
ALTER TABLE campaigns ADD COLUMN key_changes bytea[] NOT NULL DEFAULT '{}';

-- A waiting table can now leave the public lists, and come back.
DROP TRIGGER lobby_is_relisted ON lobby;
CREATE TRIGGER lobby_is_relisted AFTER UPDATE ON lobby FOR EACH ROW WHEN (
    OLD.status <> NEW.status OR OLD.players <> NEW.players OR OLD.members <> NEW.members OR OLD.public <> NEW.public
) EXECUTE FUNCTION relist();
INSERT INTO outbox (log_id, topic, owner, due_at, background)
SELECT game_id, 'idle_tables', host, now(), true FROM lobby WHERE status = 'waiting' AND public;

-- A number for each watcher in place of their count, so that one with tabs on several processes counts once.
DELETE FROM watchers;
ALTER TABLE watchers DROP COLUMN count;
ALTER TABLE watchers ADD COLUMN viewers bigint[] NOT NULL;

-- An entry's `via` names a token, which its player can still look up after revoking it.
CREATE TABLE revoked_tokens (
    player uuid NOT NULL REFERENCES players,
    id uuid NOT NULL,
    scope text NOT NULL,
    game uuid,
    name text,
    created_at timestamptz NOT NULL,
    revoked_at timestamptz NOT NULL,
    PRIMARY KEY (player, id)
);
