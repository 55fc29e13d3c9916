"""Accounts and apps, as tests make them."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

from tests.support.http import Person, ok

PASSWORD = "seven hills and a lantern"
VERIFIER = "v" * 43
ASKED = {
    "response_type": "code",
    "client_id": "Example app",
    "redirect_uri": "https://app.example/back?kept=1",
    "code_challenge": base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode()[:43],
    "code_challenge_method": "S256",
    "state": "a b&c",
}


def new_handle():
    return f"Ana-{uuid4().hex[:10]}"


def save_account(person, handle=None, password=PASSWORD, **more):
    body = {"handle": handle or new_handle(), "password": password, **more}
    return person.http.put("/v1/players/me/account", json=body)


def account_for(person, **given):
    return ok(save_account(person, **given))


def signed_in(server, **body):
    session = Person(server).post("/v1/sessions", **body)
    return Person(server, session["token"], session["id"])


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def code_from(person, **changes):
    return query_of(person.post("/v1/authorizations", **ASKED | changes)["url"])["code"]


def exchange(server, code, **changes):
    form = {name: ASKED[name] for name in ("client_id", "redirect_uri")}
    form |= {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
    return Person(server).http.post("/oauth/token", data=form | changes)
