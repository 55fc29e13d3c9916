"""Win chances from a spectator's view: Steady plays the round out for everyone, and the result is weighed."""

from domain.games.grid.bots.features import features
from domain.games.grid.bots.judgement import finishes_of, network
from domain.games.grid.bots.mind import Mind
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.position import ADMINISTRATION, OVER, Position
from domain.games.grid.bots.resuming import finish_sale, playout_from
from domain.games.grid.bots.traits import characters
from domain.games.grid.content import GridContent
from domain.games.grid.view import GridView
from domain.odds import Clues, chances_from, fitted_weights


def chances(view: GridView, content: GridContent) -> tuple[int, ...]:
    return chances_from(clues(view, content), fitted_weights(__package__))


def clues(view: GridView, content: GridContent) -> list[Clues]:
    if view.phase == "setup":
        return [{} for _ in view.companies]
    steady = characters()["steady"]
    # The imagined deck changes only when a card is seen, so the chances do not flicker from bid to bid.
    mind = Mind(steady, view, content, seat=0, seed=0)
    playout = playout_from(mind, [steady] * len(view.companies), mind.dice)
    finish_sale(playout, mind.game)
    if playout.play(1).phase == OVER:
        return _at_the_count(mind.position, playout.position)
    return _at_next_round(mind.position, playout)


def _turns_left(now: Position) -> int:
    """The turns of Bidding, Supply and Build that this round still has."""
    return max(0, (ADMINISTRATION - now.phase) * now.setting.seats - len(now.done))


def _blind_spots(now: Position) -> list[str]:
    """What makes this game harder to foretell, so that its estimates deserve less trust."""
    rules = now.setting.rules
    spots = {
        "on_special_map": rules.special.module is not None,
        "with_hidden_money": rules.variant.hidden_money,
    }
    return [name for name, applies in spots.items() if applies]


def _at_next_round(now: Position, playout: Playout) -> list[Clues]:
    after, seats = playout.position, now.setting.seats
    late, guessed = 1 / (1 + playout.outlook.left), _turns_left(now) / (3 * seats)
    # Where a company will start is a poor guess, and it sways the network's opinion a great deal.
    unsited = now.districts.count(0) / seats
    found: list[Clues] = []
    for seat, row in enumerate(features(after, playout.outlook)):
        strength, capacity = network().strength(row), after.fleets[seat].capacity
        found.append(
            {
                "strength": strength,
                **{f"strength_{name}": strength for name in _blind_spots(now)},
                "strength_unsited": strength * unsited,
                "strength_late": strength * late,
                "strength_guessed": strength * guessed,
                "strength_late_guessed": strength * late * guessed,
                "strength_by_seats": strength * (seats - 4) / 2,
                "districts_early": after.districts[seat] * (1 - late),
                "districts_late": after.districts[seat] * late,
                "capacity_early": capacity * (1 - late),
                "capacity_late": capacity * late,
                "money_early": after.money[seat] / 20 * (1 - late),
                "money_late": after.money[seat] / 20 * late,
            }
        )
    return found


def _at_the_count(now: Position, after: Position) -> list[Clues]:
    finishes, turns = finishes_of(after), _turns_left(now)
    best, guessed = max(finishes), turns / (3 * now.setting.seats)
    found: list[Clues] = []
    for seat, finish in enumerate(finishes):
        powered, money, _ = finish
        wins, behind = float(finish == best), min(4, best[0] - powered)
        found.append(
            {
                "wins": wins,
                **{f"wins_{name}": wins * guessed for name in _blind_spots(now)},
                **{f"behind_{name}": behind * guessed for name in _blind_spots(now)},
                "wins_guessed": wins * guessed,
                "wins_soon": wins / max(1, turns),
                "behind": behind,
                "behind_guessed": behind * guessed,
                "money_left": money / (money + 60),
                "districts_guessed": now.districts[seat] * guessed,
                "capacity_guessed": now.fleets[seat].capacity * guessed,
                "money_guessed": now.money[seat] / 20 * guessed,
            }
        )
    return found
