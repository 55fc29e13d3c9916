"""The server's limits. docs/operating.md lists them for operators."""

from domain.evolving import frozen
from turnbook.records.file import RecordLimits


@frozen
class Limits:
    rate_limit: int = 30_000
    """Requests a minute from one player, or from one address without a token. 0 turns rate limits off."""
    signup_limit: int = 300
    """Sign-ups a minute from one address."""
    signin_limit: int = 300
    """Attempts to sign in from one address in 15 minutes."""
    max_body_bytes: int = 256 * 1024
    max_nesting: int = 32
    max_record_bytes: int = 16 * 1024 * 1024
    max_record_entries: int = 15_000
    max_entries: int = 10_000
    """With this many entries a game refuses undos, pauses and new players. It still accepts moves, so it can end."""
    max_games: int = 2_000
    """Unfinished games that one player hosts."""
    max_tournaments: int = 20
    """Unfinished tournaments that one player hosts."""
    max_entrants: int = 1_000
    max_tournament_games: int = 5_000
    """A tournament takes no entrant who would bring its games above this."""
    daily_storage_mb: int = 2_000
    """What one player's new games may store in a day. Each counts as 0.2 MB, plus any entries that it copies."""
    idle_seconds: int = 3 * 24 * 3600
    """After this long, a seat that has not moved can be replaced, and a waiting table leaves the public lists."""
    max_tokens: int = 200
    max_webhooks: int = 10
    chat_limit: int = 30
    """Lines of chat a minute from one player."""
    max_chat_lines: int = 5_000
    """In one room of one game."""
    max_blocks: int = 1_000
    max_analyses: int = 20
    """Analyses under way that one player, or one address without a token, has asked for."""
    max_streams: int = 20_000
    """Open streams and long polls in one process."""
    max_address_streams: int = 2_000
    """Open streams and long polls from one address, in one process."""
    max_requests: int = 1_000
    """Requests in progress in one process, not counting streams and waiting long polls."""
    max_header_bytes: int = 32 * 1024
    header_seconds: int = 10
    """How long a client may take to send a request's URL and headers."""
    cache_mb: int = 256
    """The memory of one process's caches: three quarters for folded logs, and the rest for heavy answers."""
    cache_entries: int = 100_000
    """Entries that one process keeps folded in memory, not counting games that are being watched."""
    bot_seconds: int = 5
    """Processor time for one decision of a bot."""
    audit_seconds: int = 60
    """Processor time to read and audit one record."""
    send_seconds: int = 30
    """How long a client may stop reading its stream, or take to send a request's body."""
    webhook_seconds: int = 15
    """How long a webhook's receiver may take to answer."""
    database_seconds: int = 4
    """How long to wait for Postgres to answer a statement."""

    def for_records(self) -> RecordLimits:
        return RecordLimits(self.max_record_bytes, self.max_record_entries, self.max_nesting)
