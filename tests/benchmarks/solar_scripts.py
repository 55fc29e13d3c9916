"""Single-minded scripts for Solar 175. They share no code with the built-in bots.

turnbook arena -r solar-175 director tests.benchmarks.solar_scripts:soldier
"""

from functools import partial


def offers_of(game, kind):
    return [offer for offer in game["you"]["offers"] if offer["type"] == kind]


def assign(offer, me, jobs, keep_for_leave):
    """Fills each of the jobs that it can, in order, and sends everyone else to city leave."""
    idle = [each for each in offer["workers"] for _ in range(each["count"])]
    idle.sort(key=lambda each: not each["worker"].startswith("permanent"))
    placements = []
    for job in jobs:
        board = next(each for each in me["jobs"] if each["job"] == job)
        left, crew = list(idle), []
        for space in (number for number, piece in enumerate(board["spaces"]) if piece is None):
            fitting = [
                each
                for each in left
                if any((at["job"], at["space"]) == (job, space) for at in each["spaces"])
            ]
            if not fitting or len(left) <= keep_for_leave:
                break
            left.remove(fitting[0])
            crew.append({"worker": fitting[0]["worker"], "job": job, "space": space})
        else:
            idle, placements = left, placements + crew
    return {"type": "assign", "placements": placements, "to_leave": [each["worker"] for each in idle]}


def move(offer, state, content):
    """To ore, or else as near to some as it can get."""
    cards = {each["id"]: each for each in content["components"]["locations"]}
    mines = [cards[mine]["column"] for mine, ore in state["mines"].items() if ore]

    def rank(stop):
        return -stop["ore"], min(
            (abs(column - cards[stop["location"]]["column"]) for column in mines), default=0
        )

    return {"type": "move", "ship": offer["ship"], "to": min(offer["destinations"], key=rank)["location"]}


def outpost(game, me, content):
    cards = {offer["card"]: offer for offer in offers_of(game, "outpost")}
    if me["reserve"] < 2:
        return cards["build"]["example"]
    zone, zones = content["megastructure"]["zone"], cards["assign"]["zones"]
    other = zone if cards["assign"]["zone_rule"] == "same_zone" else next(z for z in zones if z != zone)
    return {"type": "outpost", "card": "assign", "zones": [zone, other]}


def play(style, game, content):
    state, offer = game["state"], game["you"]["offers"][0]
    me = state["corporations"][game["you"]["seat"]]
    match offer["type"]:
        case "assign" if not offer["recall"]:
            return assign(offer, me, style["jobs"](state, me), style["keep_for_leave"])
        case "move":
            return move(offer, state, content)
        case "outpost":
            return outpost(game, me, content) if style["assigns"] else offer["example"]
        case "trade" if style["hub"] == "ufss":
            deals = offers_of(game, "trade")
            return next((o for o in deals if (o["card"], o["option"]) == ("rio_astro", "buy")), offer)[
                "example"
            ]
        case "remove_worker":
            return offer["example"] | {
                "hub": style["hub"],
                "party": style["party"] if offer["parties"] else None,
            }
    return offer["example"]


def soldiers_jobs(state, me):
    return ["peacekeeping", "vote", "hire_lobbyist", "hire_general"]


def financiers_jobs(state, me):
    jobs = ["fund"] if me["ore"] else []
    if any(state["mines"].values()):
        jobs.append("move")
    if me["ore"]:
        jobs.append("hire_engineer")
    return [*jobs, "hire_lobbyist", "hire_general", "vote", "peacekeeping", "trade"]


def rushers_jobs(state, me):
    return ["vote", "outpost", "hire_lobbyist"]


def script(jobs, hub, party, keep_for_leave=0, assigns=False):
    return partial(
        play, {"jobs": jobs, "hub": hub, "party": party, "keep_for_leave": keep_for_leave, "assigns": assigns}
    )


# Four jobs a round: it hires a lobbyist and a general, and sends both kinds to Ceres.
soldier = script(soldiers_jobs, "ceres", "workers_union")
# Mines and buys ore, funds with it, and sends every worker to the UFSS.
financier = script(financiers_jobs, "ufss", "united_federalists")
# Takes the megastructure's zone, and builds outposts every round to end the game before anyone else scores.
rusher = script(rushers_jobs, "earth", "brave_new_dawn", keep_for_leave=2, assigns=True)
