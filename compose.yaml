# POSTGRES_PASSWORD=... docker compose up --build
name: turnbook

services:
  turnbook:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      # Put a proxy that speaks TLS in front: tokens travel in headers.
      - "${TURNBOOK_PUBLISH:-127.0.0.1:8000}:8000"
    environment:
      TURNBOOK_DATABASE_URL: ${TURNBOOK_DATABASE_URL:-postgresql://turnbook@postgres:5432/turnbook}
      # Beside the URL and not in it, so that any character may be used.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to the database password}
      TURNBOOK_REDIS_URL: ${TURNBOOK_REDIS_URL:-redis://valkey:6379/0}
      TURNBOOK_CONTENT_DIR: ${TURNBOOK_CONTENT_DIR:+/content}
      # Each comes from your shell or from .env. Empty means Turnbook's default.
      TURNBOOK_WORKERS: ${TURNBOOK_WORKERS:-}
      TURNBOOK_SIGNUP_KEY: ${TURNBOOK_SIGNUP_KEY:-}
      TURNBOOK_PUBLIC_URL: ${TURNBOOK_PUBLIC_URL:-}
      TURNBOOK_CORS_ORIGINS: ${TURNBOOK_CORS_ORIGINS:-}
      TURNBOOK_TRUSTED_PROXIES: ${TURNBOOK_TRUSTED_PROXIES:-}
      TURNBOOK_WEBHOOK_ALLOW: ${TURNBOOK_WEBHOOK_ALLOW:-}
      TURNBOOK_TV_TABLE: ${TURNBOOK_TV_TABLE:-}
      TURNBOOK_TV_PACE_MS: ${TURNBOOK_TV_PACE_MS:-}
      TURNBOOK_TV_FRAME_ANCESTORS: ${TURNBOOK_TV_FRAME_ANCESTORS:-}
      TURNBOOK_LOG_LEVEL: ${TURNBOOK_LOG_LEVEL:-}
      TURNBOOK_POOL_SIZE: ${TURNBOOK_POOL_SIZE:-}
      TURNBOOK_PREPARED_STATEMENTS: ${TURNBOOK_PREPARED_STATEMENTS:-}
      TURNBOOK_BOT_PROCESSES: ${TURNBOOK_BOT_PROCESSES:-}
      TURNBOOK_RATE_LIMIT: ${TURNBOOK_RATE_LIMIT:-}
      TURNBOOK_SIGNUP_LIMIT: ${TURNBOOK_SIGNUP_LIMIT:-}
      TURNBOOK_SIGNIN_LIMIT: ${TURNBOOK_SIGNIN_LIMIT:-}
      TURNBOOK_CHAT_LIMIT: ${TURNBOOK_CHAT_LIMIT:-}
      TURNBOOK_MAX_BODY_BYTES: ${TURNBOOK_MAX_BODY_BYTES:-}
      TURNBOOK_MAX_NESTING: ${TURNBOOK_MAX_NESTING:-}
      TURNBOOK_MAX_RECORD_BYTES: ${TURNBOOK_MAX_RECORD_BYTES:-}
      TURNBOOK_MAX_RECORD_ENTRIES: ${TURNBOOK_MAX_RECORD_ENTRIES:-}
      TURNBOOK_MAX_ENTRIES: ${TURNBOOK_MAX_ENTRIES:-}
      TURNBOOK_MAX_GAMES: ${TURNBOOK_MAX_GAMES:-}
      TURNBOOK_MAX_TOURNAMENTS: ${TURNBOOK_MAX_TOURNAMENTS:-}
      TURNBOOK_MAX_ENTRANTS: ${TURNBOOK_MAX_ENTRANTS:-}
      TURNBOOK_MAX_TOURNAMENT_GAMES: ${TURNBOOK_MAX_TOURNAMENT_GAMES:-}
      TURNBOOK_DAILY_STORAGE_MB: ${TURNBOOK_DAILY_STORAGE_MB:-}
      TURNBOOK_IDLE_SECONDS: ${TURNBOOK_IDLE_SECONDS:-}
      TURNBOOK_MAX_TOKENS: ${TURNBOOK_MAX_TOKENS:-}
      TURNBOOK_MAX_WEBHOOKS: ${TURNBOOK_MAX_WEBHOOKS:-}
      TURNBOOK_MAX_CHAT_LINES: ${TURNBOOK_MAX_CHAT_LINES:-}
      TURNBOOK_MAX_BLOCKS: ${TURNBOOK_MAX_BLOCKS:-}
      TURNBOOK_MAX_ANALYSES: ${TURNBOOK_MAX_ANALYSES:-}
      TURNBOOK_MAX_STREAMS: ${TURNBOOK_MAX_STREAMS:-}
      TURNBOOK_MAX_ADDRESS_STREAMS: ${TURNBOOK_MAX_ADDRESS_STREAMS:-}
      TURNBOOK_MAX_REQUESTS: ${TURNBOOK_MAX_REQUESTS:-}
      TURNBOOK_MAX_HEADER_BYTES: ${TURNBOOK_MAX_HEADER_BYTES:-}
      TURNBOOK_HEADER_SECONDS: ${TURNBOOK_HEADER_SECONDS:-}
      TURNBOOK_CACHE_MB: ${TURNBOOK_CACHE_MB:-}
      TURNBOOK_CACHE_ENTRIES: ${TURNBOOK_CACHE_ENTRIES:-}
      TURNBOOK_BOT_SECONDS: ${TURNBOOK_BOT_SECONDS:-}
      TURNBOOK_AUDIT_SECONDS: ${TURNBOOK_AUDIT_SECONDS:-}
      TURNBOOK_SEND_SECONDS: ${TURNBOOK_SEND_SECONDS:-}
      TURNBOOK_WEBHOOK_SECONDS: ${TURNBOOK_WEBHOOK_SECONDS:-}
      TURNBOOK_DATABASE_SECONDS: ${TURNBOOK_DATABASE_SECONDS:-}
    volumes:
      # Your folder, whose path must begin with / or ./, or else an empty volume.
      - "${TURNBOOK_CONTENT_DIR:-no-content}:/content:ro"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres:
        condition: service_healthy
      valkey:
        condition: service_healthy

  postgres:
    image: postgres:18
    # Postgres's own restart after a crash can hang on a full disk, so it is left to Docker.
    command: ["postgres", "-c", "max_connections=200", "-c", "restart_after_crash=off"]
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    environment:
      POSTGRES_USER: turnbook
      POSTGRES_DB: turnbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to the database password}
    volumes:
      # From 18 on, the image keeps its data in a folder per major version below this one.
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on the socket only.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "turnbook"]
      interval: 5s
      timeout: 5s
      start_period: 60s

  valkey:
    image: valkey/valkey:9
    # Postgres holds the truth, so Valkey keeps nothing.
    command: ["valkey-server", "--save", "", "--appendonly", "no"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "valkey-cli", "ping"]
      interval: 5s
      timeout: 5s

volumes:
  no-content:
  postgres:
