"""Campaigns over HTTP."""

from tests.support.server import until

DIRECTOR = {"kind": "bot", "bot": "director"}
MANAGER = {"kind": "bot", "bot": "manager"}


def at(campaign, *rest):
    return "/".join(["/v1/campaigns", campaign["id"], *rest])


def found(host, *seats, **settings):
    return host.post("/v1/campaigns", ruleset="solar-175", seats=list(seats), **settings)


def order(person, campaign, kind, key=None, **fields):
    """Sends a command, and gives the response."""
    request = {
        name: fields.pop(name)
        for name in ("seat", "prompt", "invite")
        if name in fields and kind != "stand_in"
    }
    return person.send(at(campaign, "commands"), key, command={"type": kind, **fields}, **request)


def rush(game, *people):
    """Ends a game in a few rounds: the people, who hold every seat, play each first offer's example."""
    while game["status"] == "playing":
        seat = game["waiting_on"][0]
        (person,) = (each for each in people if each.id == game["seats"][seat]["player"])
        game = person.move(game, seat=seat)
    return game


def log_of(person, campaign):
    return person.get(at(campaign, "entries"))["items"]


def events_of(person, campaign, kind):
    return [event for entry in log_of(person, campaign) for event in entry["events"] if event["type"] == kind]


def between_games(person, campaign):
    return until(
        lambda: (now := person.get(at(campaign)))["status"] != "playing" and now, 120, "the game's end"
    )
