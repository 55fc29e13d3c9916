"""Setting the table, picking powers and keeping influence cards."""

from collections.abc import Mapping
from typing import Annotated, get_args

from domain.evolving import evolve, frozen
from domain.games.solar import sections, tables
from domain.games.solar.content import content_of, rules_of
from domain.games.solar.options import SolarOptions
from domain.games.solar.pieces import PROFESSIONS, OutpostCard, Party, Power, Side, Worker, is_permanent, pile
from domain.games.solar.state import Corporation, Phase, Solar, SolarEvent, SolarTurn
from domain.games.solar.words import Words, count, listing, party_name
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class TableSet(SolarEvent):
    tag = "table_set"
    reveals = True
    first: int
    party: Party
    credits: int
    """Each seat's."""
    outpost_cards: Mapping[OutpostCard, Side]
    hub_bonuses: Annotated[Mapping[str, str] | None, OnlyIfSet()] = None

    def apply(self, game: Solar) -> Solar:
        return evolve(
            game,
            corporations=tuple(evolve(each, credits=self.credits) for each in game.corporations),
            first=self.first,
            party=self.party,
            outpost_cards=self.outpost_cards,
            bonuses=self.hub_bonuses or {},
        )

    def tell(self, words: Words) -> str:
        structure = words.rules.content.megastructure.name
        return f"{words[self.first]} goes first. In power: {party_name(self.party)}. To build: {structure}."


@frozen
class PhaseBegan(SolarEvent):
    tag = "phase_began"
    phase: Phase
    seats: tuple[int, ...]
    """Those that it waits for. The action phase names none, and goes by turns."""

    def apply(self, game: Solar) -> Solar:
        return evolve(game, phase=self.phase, pending=self.seats, active=None, turn="ended")

    def tell(self, words: Words) -> str:
        return {
            "powers": "The corporations pick powers, in seat order.",
            "influence": "The corporations choose influence cards.",
            "assign": "Everyone assigns workers.",
            "action": "The action phase begins.",
        }.get(self.phase, "Last call before the votes are counted.")


@frozen
class PowerPicked(SolarEvent):
    tag = "power_picked"
    seat: int
    power: Power
    credits: int

    def apply(self, game: Solar) -> Solar:
        return (
            game.with_corporation(self.seat, power=self.power)
            .paid(self.seat, -self.credits)
            .answered(self.seat)
        )

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} plays with the power {tables.POWERS[self.power].name}."


@frozen
class InfluenceDealt(SolarEvent):
    tag = "influence_dealt"
    reveals = True
    seat: int
    cards: tuple[str, ...] | None
    """Null for anyone but their holder."""
    keeps_both: bool

    def apply(self, game: Solar) -> Solar:
        cards = self.cards or ()
        return game.with_corporation(self.seat, dealt=cards, influence=cards if self.keeps_both else ())

    def tell(self, words: Words) -> str:
        cards = listing(words.rules.influence[card].name for card in self.cards or ())
        both = ", and keeps both" * self.keeps_both
        return f"{words[self.seat]} is dealt {cards or count(2, 'influence card')}{both}."


@frozen
class InfluenceKept(SolarEvent):
    tag = "influence_kept"
    seat: int
    card: str | None
    """Null for anyone but its holder."""

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(self.seat, influence=(self.card,)).answered(self.seat)

    def tell(self, words: Words) -> str:
        card = words.rules.influence[self.card].name if self.card else "an influence card"
        return f"{words[self.seat]} keeps {card}."


def blank(options: SolarOptions, version: int) -> Solar:
    rules, legacy = rules_of(content_of(options, version)), options.campaign
    parts, seats = rules.content.components, rules.seats
    mines = {each.id: 2 if seats > 2 else 1 for each in rules.locations.values() if each.mine}
    start = Corporation(0, pile(*filter(is_permanent, get_args(Worker))), {rules.starting_ship: parts.start})
    debts = [tracker.debts for tracker in legacy.trackers] if legacy and rules.debts else [()] * seats
    return Solar(
        rules=rules,
        corporations=tuple(evolve(start, debts=owed) for owed in debts),
        first=options.first_player,
        party=legacy.party if legacy else tables.FIRST_PARTY,
        mines=mines,
        rio_ore=parts.counts.ore - sum(mines.values()),
        employment={
            each: parts.counts.algorithms[seats - 2] if each == "algorithm" else parts.counts.hires
            for each in PROFESSIONS
        },
        funding_tokens=parts.counts.funding_tokens,
        hubs=dict.fromkeys(rules.hubs, ()),
        neds=parts.counts.neds[seats - 2] if parts.counts.neds else 0,
        loans=tuple(sorted(parts.loans)),
    )


def set_table(turn: SolarTurn) -> None:
    game, chance = turn.state, turn.chance
    rules, legacy = game.rules, game.rules.content.campaign
    sides: tuple[Side, ...] = get_args(Side)
    turn.emit(
        TableSet(
            first=chance.below("first", rules.seats) if game.first is None else game.first,
            party=game.party,
            credits=2 if sections.WAGE_SQUEEZE in rules.sections else 1,
            outpost_cards={card: chance.pick("outpost_cards", sides) for card in get_args(OutpostCard)},
            hub_bonuses=dict(zip(rules.hubs, chance.shuffled("hub_bonuses", rules.bonuses), strict=False))
            or None,
        )
    )
    if sections.POWERS not in rules.sections:
        return
    if legacy is None:
        turn.emit(PhaseBegan("powers", tuple(range(rules.seats))))
        return
    for seat, tracker in enumerate(legacy.trackers):
        assert tracker.power is not None
        pick_power(turn, seat, tracker.power)


def spare_powers(game: Solar) -> list[Power]:
    return [power for power in tables.POWERS if all(each.power != power for each in game.corporations)]


def pick_power(turn: SolarTurn, seat: int, power: Power) -> None:
    spare = spare_powers(turn.state)
    if power not in spare:
        raise Refusal("power_taken", f"That power is taken. Choose {listing(spare, 'or')}.")
    turn.emit(PowerPicked(seat, power, tables.CAPITAL_CREDITS if power == "capital" else 0))


def deal_influence(turn: SolarTurn) -> None:
    deck = turn.chance.shuffled("influence", turn.state.rules.influence)
    choosing = []
    for seat, own in enumerate(turn.state.corporations):
        turn.emit(InfluenceDealt(seat, tuple(deck[2 * seat : 2 * seat + 2]), own.power == "two_agendas"))
        if own.power != "two_agendas":
            choosing.append(seat)
    turn.emit(PhaseBegan("influence", tuple(choosing)))


def keep_influence(turn: SolarTurn, seat: int, card: str) -> None:
    dealt = turn.state.corporations[seat].dealt
    if card not in dealt:
        raise Refusal("card_not_dealt", f"Keep one of the cards that you were dealt: {listing(dealt, 'or')}.")
    turn.emit(InfluenceKept(seat, card))
