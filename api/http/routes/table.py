from api.http import policies
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import Nothing, created, shown
from domain.table.proposals import ProposalMade
from projections.game import Game
from services.games.playing import SeatRequest
from services.games.queries import Played
from services.games.ways_out import FillRequest, ProposalAnswer, ProposalRequest, RemoveRequest

route = Routes("Table")


@route("POST", "/v1/games/{id}/decline", policies.GAME_PLAYER, keyed=True)
async def decline_seat(call: Call, body: SeatRequest) -> Played:
    """Turn down a seat that is kept for you.

    It becomes the host's to fill: taking it needs the invite, even in a public game.
    """
    return await call.turnbook.ways_out.decline(call.id, call.visitor, body, call.key)


@route("POST", "/v1/games/{id}/remove", policies.GAME_PLAYER, keyed=True)
async def remove_seat(call: Call, body: RemoveRequest) -> Played:
    """Free a seat that is taken, kept or declined.

    For the host, before the start. A player who is removed needs the invite to join again.
    """
    return await call.turnbook.ways_out.remove(call.id, call.visitor, body, call.key)


@route("POST", "/v1/games/{id}/fill", policies.GAME_PLAYER, keyed=True)
async def fill_seat(call: Call, body: FillRequest) -> Played:
    """Give an open seat to a bot.

    For the host. The game starts if no other seat is open.
    """
    return await call.turnbook.ways_out.fill(call.id, call.visitor, body, call.key)


@route("POST", "/v1/games/{id}/keys", policies.GAME_PLAYER, keyed=True)
async def change_keys(call: Call, body: Nothing) -> Game:
    """Make a new invite and watch key.

    For the host. The old ones stop working, and streams that were opened with them end.
    """
    return shown(call, await call.turnbook.ways_out.change_keys(call.id, call.visitor, call.key))


@route(
    "POST", "/v1/games/{id}/proposals", policies.GAME_PLAYER, keyed=True, statuses=(200, 202), reply=Played
)
async def propose(call: Call, body: ProposalRequest) -> Reply:
    """Propose to pause, to abandon, or to hand an idle seat to a bot.

    It is put to every other person still playing (202), or carried out at once if there is none (200). `replace`
    needs a game with no clock, and a seat that has been waited for as long as the server's idle time.
    """
    played = await call.turnbook.ways_out.propose(call.id, call.visitor, body, call.key)
    return Reply(played, 202 if isinstance(played.entry.events[-1].event, ProposalMade) else 200)


@route("POST", "/v1/games/{id}/proposals/answer", policies.GAME_PLAYER, keyed=True)
async def answer_proposal(call: Call, body: ProposalAnswer) -> Played:
    """Accept, decline or withdraw the open proposal. The last acceptance carries it out."""
    return await call.turnbook.ways_out.answer(call.id, call.visitor, body, call.key)


@route("POST", "/v1/games/{id}/resume", policies.GAME_PLAYER, keyed=True)
async def resume_game(call: Call, body: Nothing) -> Played:
    """End a pause. Any player may, and each clock goes on from where it stopped.

    In a rated game, each other player's clock stays stopped until they move, or for 24 hours.
    """
    return await call.turnbook.ways_out.resume(call.id, call.visitor, call.key)


@route("POST", "/v1/games/{id}/return", policies.GAME_PLAYER, keyed=True)
async def return_to_seat(call: Call, body: SeatRequest) -> Played:
    """Take back a seat that was lost to the clock or replaced. Not in rated games."""
    return await call.turnbook.ways_out.take_back(call.id, call.visitor, body, call.key)


@route(
    "POST",
    "/v1/games/{id}/rematch",
    policies.GAME_PLAYER,
    keyed=True,
    statuses=(201,),
    reply=Game,
    headers=("Location",),
)
async def rematch(call: Call, body: Nothing) -> Reply:
    """Play again, once the game is over.

    The first to ask hosts a game with the same settings, in which the others' seats are kept for them. Everyone who
    asks after that takes their seat in that same game.
    """
    return created(call, await call.turnbook.rematches.ask(call.id, call.visitor))


@route("POST", "/v1/games/{id}/claim", policies.GAME_PLAYER, keyed=True)
async def claim_win(call: Call, body: Nothing) -> Played:
    """Win now, when every other seat has resigned. In a rated game the server does this by itself."""
    return await call.turnbook.ways_out.claim(call.id, call.visitor, call.key)
