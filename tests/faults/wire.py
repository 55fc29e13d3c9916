"""A client's side of the API: every request is sent again, to either process, until its outcome is known."""

import asyncio
import ssl
import time
import uuid
from contextlib import contextmanager

import httpx

# Longer than any freeze and any limit of the server's, so running out of it is a hang.
PATIENCE = 40
# Shorter than a freeze, so that a retry overtakes its first attempt.
_HASTE = 1.5


class Wire:
    def __init__(self, urls, dice):
        self.urls = urls
        self.requests = []
        """Each keyed request, with its answer."""
        self.failures = []
        """Each attempt that got a 5xx or no answer."""
        self.accepted = [0] * len(urls)
        self.http = httpx.AsyncClient(
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=False,
            timeout=PATIENCE,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=16),
        )
        self._dice = dice
        self._posting = set()
        self._steered = {}

    def pick(self):
        return self._dice.randrange(len(self.urls))

    @contextmanager
    def steering(self, action, server):
        """Meanwhile, each request with that action goes to that process first."""
        self._steered[action] = server
        try:
            yield
        finally:
            self._steered.pop(action, None)

    def hang_up(self):
        """Drops the connection of every POST under way, and says how many there were."""
        for limit in self._posting:
            if not limit.expired():
                limit.reschedule(0)
        return len(self._posting)

    async def get(self, path, player=None, **query):
        return (await self._until_known("GET", path, player, self.pick(), params=query))[0]

    async def read(self, path, player=None, **query):
        return (await self.get(path, player, **query)).raise_for_status().json()

    async def post(self, player, log, action, body, *, kind="games", key=None, server=None):
        """`log` is a game or a campaign, as `kind` says. With none, it creates one.

        Gives what was noted of the request and, if it was accepted, the game or campaign in the answer.
        """
        path = f"/v1/{kind}/{log['id']}/{action}" if log else f"/v1/{kind}"
        method, key = "PUT" if action == "standing-order" else "POST", key or uuid.uuid4().hex
        if server is None:
            server = self._steered.get(action, self.pick())
        response, server, attempts, sent = await self._until_known(
            method, path, player, server, key, json=body
        )
        answer = response.json()
        noted = {
            "key": key,
            "action": action,
            "body": body,
            "player": player["id"],
            "token": player["token_id"],
            "log": log and log["id"],
            "seen": log["version"] if log else 0,
            "status": response.status_code,
            "attempts": attempts,
            "last_sent": sent,
        }
        self.requests.append(noted)
        if not response.is_success:
            noted["code"] = answer["code"]
            return noted, None
        self.accepted[server] += 1
        if "entry" in answer:
            noted["receipt"] = answer["entry"]["version"], answer["entry"]["hash"]
            return noted, answer[kind.removesuffix("s")]
        if action == "create":
            noted |= {"log": answer["id"], "kind": kind, "commitment": answer["commitment"]}
        elif action == "games":
            noted |= {"started": answer["id"], "commitment": answer["commitment"]}
        return noted, answer

    async def _until_known(self, method, path, player, server, key=None, **content):
        headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
        headers |= {"Idempotency-Key": key} if key else {}
        attempts = 0
        while True:
            attempts, sent = attempts + 1, time.time()
            patience = _HASTE if key and attempts == 1 and self._dice.random() < 0.5 else None
            try:
                async with asyncio.timeout(patience) as limit:
                    self._posting |= {limit} if key else set()
                    try:
                        response = await self.http.request(
                            method, self.urls[server] + path, headers=headers, **content
                        )
                    finally:
                        self._posting.discard(limit)
            except httpx.TimeoutException:
                failure = {"status": "hang"}
            except (httpx.TransportError, TimeoutError):
                failure = {"status": "no answer"}
            else:
                if response.status_code < 500:
                    return response, server, attempts, sent
                failure = {"status": response.status_code, "retry_after": response.headers.get("retry-after")}
            waits = content.get("params", {}).get("wait", 0)
            self.failures.append(
                failure | {"path": path, "server": server, "sent": sent, "ended": time.time(), "waits": waits}
            )
            # Sooner than Retry-After asks, to meet the moment of recovery.
            await asyncio.sleep(self._dice.uniform(0.02, min(0.1 * attempts, 0.8)))
            server = self.pick()
