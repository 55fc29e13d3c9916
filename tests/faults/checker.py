"""Judges a run from what its clients saw, by docs/api.md and docs/records.md. It uses only the standard library.

Clients retry until they know each request's outcome, so the accepted requests and the log's entries
`by: "player"` must match one to one. Standing orders are the exception: one makes any number of entries.
"""

import hashlib
import hmac
import json
from collections import Counter, defaultdict
from datetime import datetime

_ORDER = "standing_order"
_COMMAND_TYPES = {
    "create": {"create"},
    "games": {"start_game"},
    "join": {"join"},
    "undo": {"undo", "ask_undo"},
    "undo/answer": {"answer_undo"},
}


def problems(evidence):
    """Each broken promise, as (code, detail)."""
    requests, watchers = _grouped(evidence["requests"], "log"), _grouped(evidence["watchers"], "log")
    for start in evidence["requests"]:
        # The request that starts a campaign's game also stands for that game's first entry.
        if "started" in start:
            requests[start["started"]].append(start | {"action": "create", "body": {}})
    found = [*_answers(evidence), *_projections(evidence)]
    for kind, last_status, own_checks in (("game", "finished", _game), ("campaign", "abandoned", _campaign)):
        for id, held in evidence[f"{kind}s"].items():
            if not held["view"]:
                in_log = [("accepted_but_lost", "it is gone")]
            elif held["view"]["status"] != last_status or not held["record"]:
                in_log = _unfinished(held, requests[id])
            else:
                in_log = [*_log(held, requests[id], watchers[id]), *own_checks(held, requests[id], evidence)]
            found += [(code, f"{kind} {id}: {detail}") for code, detail in in_log]
    return found


def _unfinished(held, requests):
    """With no record, only the receipts can be checked."""
    yield "unfinished", f"it stands at version {held['view']['version']}"
    logged = {(entry["version"], entry["hash"]) for entry in held["entries"]}
    for version, _ in {tuple(each["receipt"]) for each in requests if "receipt" in each} - logged:
        yield "accepted_but_lost", f"version {version} is not the one on its receipt"


def _log(held, requests, watchers):
    """What holds for games and campaigns alike."""
    yield from _chain(held["record"], held["view"])
    yield from _commands(held["record"], requests)
    yield from _watchers(held, watchers)
    if not (held["audit"] and held["audit"]["valid"]):
        yield "audit_failed", held["audit"]


def _game(held, requests, evidence):
    yield from _orders(held["record"]["entries"], requests)
    if (endings := evidence["endings"].count(held["view"]["id"])) != 1:
        yield "ending_not_told_once", f"its host was told {endings} times"
    if held["view"]["id"] not in evidence["posted_endings"]:
        yield "ending_not_posted", "its host's webhook got no `finished`"
    fed = [event for game, event in evidence["feed"] if game == held["view"]["id"]]
    if fed != ["created", "started", "finished"]:
        yield "feed_differs", f"the feed's reader got {fed}"


def _campaign(held, requests, evidence):
    """Each game that it started exists, no other claims to be its game, and each result is recorded once."""
    events = [event for entry in held["record"]["entries"] for event in entry["events"]]
    started = [event["game"] for event in events if event["type"] == "game_started"]
    tag = f"campaign:{held['view']['id']}"
    games = {
        id: game for id, each in evidence["games"].items() if (game := each["view"]) and tag in game["tags"]
    }
    if sorted(started) != sorted(games):
        yield "campaign_games_differ", f"it started {started}, and there are {list(games)}"
        return
    results = [
        (each["game"], each["version"], each["hash"]) for each in events if each["type"] == "game_ended"
    ]
    if results != [(id, games[id]["version"], games[id]["hash"]) for id in started]:
        yield "campaign_results_differ", f"it recorded {results}"


def _orders(entries, requests):
    """An accepted order makes each of its seat's moves until the auction ends or is undone, and no other."""
    covered = set()
    for key, (first, *_) in _grouped(requests, "key").items():
        if first["action"] != "standing-order" or first["status"] >= 400:
            continue
        limit, least = first["body"]["order"]["amount"], first["least_bid"]
        for entry in entries[first["seen"] :]:
            command = entry["command"]
            if command["type"] == "undo":
                break
            if entry["seat"] == first["body"]["seat"] and command["type"] in ("bid", "pass"):
                covered.add(entry["version"])
                if entry.get("via") != _ORDER:
                    yield "order_not_played", f"key {key}, at version {entry['version']}"
                elif command != ({"type": "bid", "amount": least} if least <= limit else {"type": "pass"}):
                    yield "order_misplayed", f"key {key}, at version {entry['version']}"
            if any(event["type"] == "plant_sold" for event in entry["events"]):
                break
            if command["type"] == "bid":
                least = command["amount"] + 1
    for entry in entries:
        if entry.get("via") == _ORDER and entry["version"] not in covered:
            yield "order_unasked", f"version {entry['version']}"


def _chain(record, view):
    key, previous = bytes.fromhex(record["key"]), ""
    if not hashlib.sha256(key).hexdigest() == record["commitment"] == view["commitment"]:
        yield "chain_broken", "the key is not the one committed to"
    for version, entry in enumerate(record["entries"], start=1):
        # With no floats, and names of fields in ASCII, this is the form of RFC 8785.
        content = {name: entry[name] for name in entry if name != "hash"}
        text = previous + json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        previous = hmac.new(key, text.encode(), "sha256").hexdigest()
        if (entry["version"], entry["hash"]) != (version, previous):
            yield "chain_broken", f"at version {version}"
            return
    if any((head["version"], head["hash"]) != (len(record["entries"]), previous) for head in (record, view)):
        yield "chain_broken", "the head is not the last entry"


def _commands(record, requests):
    entries = {entry["version"]: entry for entry in record["entries"]}
    claims, prompts, refused = Counter(), Counter(), []
    for key, (first, *repeats) in _grouped(requests, "key").items():
        if first["status"] >= 400:
            refused.append(first)
            continue
        if any(each.get(name) != first.get(name) for each in repeats for name in ("status", "receipt")):
            yield "retry_answered_otherwise", f"key {key}"
        if first["action"] == "standing-order":
            continue
        if first["action"] == "create":
            version, kept = 1, first["commitment"] == record["commitment"]
        elif first["action"] == "games":
            version = _version_starting(record, first["started"])
            kept = version is not None
        else:
            version, digest = first["receipt"]
            kept = version in entries and entries[version]["hash"] == digest
        if not (kept and _asks_for(first, entries[version])):
            yield "accepted_but_lost", f"version {version} is not {first['action']} {first['body']}"
            continue
        claims[version] += 1
        if "prompt" in first["body"]:
            prompts[first["body"].get("seat"), first["body"]["prompt"]] += 1
    for version, entry in entries.items():
        if claims[version] > 1:
            yield "accepted_but_lost", f"{claims[version]} requests were each given version {version}"
        elif entry["by"] == "player" and entry.get("via") != _ORDER and not claims[version]:
            refusals = [each["code"] for each in refused if each["seen"] < version and _asks_for(each, entry)]
            if refusals:
                yield "refused_but_logged", f"version {version} was answered {refusals[-1]}"
            else:
                yield "logged_twice_or_unasked", f"version {version}"
    for (seat, prompt), count in prompts.items():
        if count > 1:
            yield "prompt_used_twice", f"seat {seat}, prompt {prompt}"


def _version_starting(record, game):
    for entry in record["entries"]:
        if any(event["type"] == "game_started" and event["game"] == game for event in entry["events"]):
            return entry["version"]
    return None


def _asks_for(request, entry):
    body, command = request["body"], entry["command"]
    if (entry["by"], entry.get("via")) != ("player", request["token"]):
        return False
    if request["action"] != "commands":
        return command["type"] in _COMMAND_TYPES.get(request["action"], ())
    return entry["seat"] == body.get("seat", entry["seat"]) and all(
        command.get(name) == value for name, value in body["command"].items()
    )


def _watchers(held, watchers):
    log, record = held["entries"], held["record"]
    if [each["hash"] for each in log] != [each["hash"] for each in record["entries"]]:
        yield "watcher_differs", "the entries that are shown are not the record's"
    for watcher in watchers:
        heard = watcher["entries"]
        if len(heard) != len(log):
            yield "watcher_differs", f"{watcher['by']} heard {len(heard)} entries, of {len(log)}"
        elif differing := [each for pair in zip(heard, log, strict=True) for each in _differences(*pair)]:
            yield "watcher_differs", f"{watcher['by']} heard another {differing[0]}"
        elif watcher["end"] != {"status": held["view"]["status"], "version": len(log)}:
            yield "watcher_differs", f"{watcher['by']} ended with {watcher['end']}"


def _differences(heard, final):
    """A later undo marks an entry, and the game's end uncovers secret commands and standing orders."""
    may_change = {"undone_by"}
    if heard["command"] == {"type": "secret"}:
        may_change.add("command")
    if "via" not in heard:
        may_change.add("via")
    for name in sorted({*heard, *final} - may_change):
        if heard.get(name) != final.get(name):
            yield f"{name} at version {final['version']}"


def _projections(evidence):
    live = evidence["live"]
    for name, rows in live.items():
        if rows != evidence["rebuilt"][name]:
            yield "projection_differs", f"the rebuilt {name} is not the live one"
    listed = {row["id"]: row for row in live["lobby"]}
    for id, held in evidence["games"].items():
        if (game := held["view"]) and (id not in listed or game | listed[id] != game):
            yield "projection_differs", f"the lobby's game {id} is not the log's"


def _answers(evidence):
    for failure in evidence["failures"]:
        if failure["status"] != "no answer" and not (failure["status"] == 503 and failure["retry_after"]):
            yield "bad_answer", f"{failure['status']} for {failure['path']}"
    for request in evidence["requests"]:
        # Moves taken from the offers can only come at the wrong moment, or after the clock took the seat away.
        game = evidence["games"].get(request["log"], {}).get("view") or {"seats": []}
        resigned = any(seat["resigned"] and seat["player"] == request["player"] for seat in game["seats"])
        if request["status"] >= 400 and request["status"] not in (409, *[403] * resigned):
            yield "bad_answer", f"{request['code']} for {request['action']} {request['body']}"
    for line in evidence["logged_errors"]:
        yield "error_logged", line


def counts(evidence):
    """What the run did. It has proved little unless every one of these is above 0."""
    games, campaigns = evidence["games"], evidence["campaigns"]
    records = {id: held["record"] for id, held in (games | campaigns).items() if held["record"]}
    entries = [entry for record in records.values() for entry in record["entries"]]
    keys = _grouped(evidence["requests"], "key").values()
    accepted = [first for first, *_ in keys if first["status"] < 400]
    statuses = Counter(failure["status"] for failure in evidence["failures"])

    def landed_earlier(request):
        if request["action"] == "standing-order" or not (record := records.get(request["log"])):
            return False
        version = request["receipt"][0] if "receipt" in request else 1
        if "started" in request:
            version = _version_starting(record, request["started"])
        times = (_seconds(each["time"]) for each in record["entries"] if each["version"] == version)
        # An entry's time is cut to the millisecond.
        return any(time + 0.001 < request["last_sent"] for time in times)

    retried = [each for each in accepted if each["attempts"] > 1]
    return {
        "faults": len(evidence["faults"]),
        "games": len(games),
        "games of Solar 175": sum(row["ruleset"] == "solar-175" for row in evidence["live"]["lobby"]),
        "campaigns": len(campaigns),
        "results recorded by campaigns": sum(entry["command"]["type"] == "record_game" for entry in entries),
        "entries": len(entries),
        "moves by bots": sum(entry["by"] == "bot" for entry in entries),
        "moves by clocks": sum(entry["by"] == "clock" for entry in entries),
        "moves by standing orders": sum(entry.get("via") == _ORDER for entry in entries),
        "undos": sum(entry["command"]["type"] == "undo" for entry in entries),
        "ratings": len(evidence["live"]["ratings"]),
        "requests accepted": len(accepted),
        "requests refused": len(keys) - len(accepted),
        "accepted on a retry": len(retried),
        "of those, landed by an earlier attempt": sum(map(landed_earlier, retried)),
        "campaign games started on a retry": sum(each["action"] == "games" for each in retried),
        "standing orders accepted on a retry": sum(each["action"] == "standing-order" for each in retried),
        "keys sent again after their answer": sum(len(each) - 1 for each in keys),
        "attempts answered 503": statuses[503],
        "attempts not answered": statuses["no answer"],
        "watchers": len(evidence["watchers"]),
        "resumes by watchers": sum(each["resumes"] for each in evidence["watchers"]),
    }


def waits_for_503(evidence):
    """In seconds, leaving out long polls and requests to a process that was itself frozen or starting."""
    absences = [each for each in evidence["faults"] if each["kind"].endswith("_server")]

    def absent(attempt):
        own = (each for each in absences if each["server"] == attempt["server"])
        return any(each["began"] < attempt["ended"] and attempt["sent"] < each["ended"] for each in own)

    refused = (each for each in evidence["failures"] if each["status"] == 503 and not each["waits"])
    return [each["ended"] - each["sent"] for each in refused if not absent(each)]


def _seconds(time):
    return datetime.fromisoformat(time).timestamp()


def _grouped(rows, name):
    groups = defaultdict(list)
    for row in rows:
        groups[row[name]].append(row)
    return groups
