"""The request that carries a notice: Standard Webhooks' JSON, or a message in Discord's, Slack's or ntfy's form."""

import base64
import hmac
import html
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Final
from urllib.parse import parse_qsl, urlencode, urlsplit

from services.webhooks.store import Message, Post, StoredWebhook
from services.webhooks.wording import Words
from turnbook.codec import encode

# The least time between two requests, in seconds, that keeps within a service's limit for one webhook.
GAPS: Final[Mapping[str, float]] = {"discord": 0.5, "slack": 1.1}
_JSON: Final = {"Content-Type": "application/json"}
_PUNCTUATION: Final = re.compile(r"[!-/:-@\[-`{-~]")


def post_for(webhook: StoredWebhook, message: Message, words: Words, time: datetime) -> Post:
    url, headers = webhook.url, _JSON
    match webhook.format:
        case "json":
            body = b'{"type":%b,"timestamp":%b,"data":%b}' % (
                *map(encode, (message.type, message.created_at)),
                message.data,
            )
        case "discord":
            # Without `wait`, Discord answers 204 even for a message that it then drops.
            url = _with_parameter(url, "wait", "true")
            # A backslash makes any punctuation plain, so no name is read as Markdown, a mention or a link.
            text = _PUNCTUATION.sub(r"\\\g<0>", words.sentence)
            body = encode({"content": f"{text}\n<{words.link}>", "allowed_mentions": {"parse": ()}})
        case "slack":
            text = html.escape(f"{words.sentence}\n{words.link}", quote=False)
            body = encode({"text": text, "mrkdwn": False, "unfurl_links": False})
        case "ntfy":
            # Only our own words go into headers.
            headers = {"Content-Type": "text/plain; charset=utf-8", "Title": words.title, "Click": words.link}
            body = words.sentence.encode()
    return Post(url, {**headers, **_signed(webhook.secret, message.id, int(time.timestamp()), body)}, body)


def _signed(secret: str, id: str, timestamp: int, body: bytes) -> dict[str, str]:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, b"%b.%d.%b" % (id.encode(), timestamp, body), "sha256"))
    return {
        "webhook-id": id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{signature.decode()}",
    }


def _with_parameter(url: str, name: str, value: str) -> str:
    parts = urlsplit(url)
    return parts._replace(query=urlencode({**dict(parse_qsl(parts.query)), name: value})).geturl()
