"""The rulebook's unlockable sections that its text gives."""

from collections.abc import Mapping
from typing import Final, Literal

from domain.evolving import frozen

HUB_BONUSES: Final = 1
NEDS: Final = 2
BONUS_SWAP: Final = 3
WHITE_STAR: Final = 4
INFLUENCE: Final = 6
POWERS: Final = 7
DEBTS: Final = 8
TYPE_II: Final = 9
HIGHER_TYPES: Final = 11
REBELLION: Final = 12
TRADE_UNIONS: Final = 13
LOANS: Final = 15
WAGE_SQUEEZE: Final = 16
WOTHERBYS: Final = 19
# Zone -> the section that opens it. Zones 1 and 2 are always in play.
ZONE_SECTIONS: Final[Mapping[int, int]] = {3: 1, 4: 3, 5: 8, 6: 10}


@frozen
class Section:
    number: int
    title: str
    content: Literal["rules", "story", "not_in_rulebook"]
    """A `story` changes no rule. `not_in_rulebook`: the text that we work from lacks it, and play goes on."""
    text: str


def _story(number: int, title: str) -> Section:
    return Section(number, title, "story", "A piece of the story. No rule changes.")


def _rules(number: int, title: str, text: str) -> Section:
    return Section(number, title, "rules", text)


SECTIONS: Final[Mapping[int, Section]] = {
    section.number: section
    for section in (
        _rules(1, "Zone 3", "Zone 3 opens. Each HUB gets a bonus for whoever sends a worker there by a job."),
        _rules(2, "NEDs", "Trade 2 credits for a NED, which fills one space of your board all game."),
        _rules(3, "Zone 4", "Zone 4 opens. A HUB move may swap the bonuses of two HUBs instead."),
        _rules(4, "White Star", "Trade to lease another ship for this game, or to sell it back."),
        _story(5, "The DRUM Defence Cannon"),
        _rules(6, "Political Influence", "Keep one of two secret influence cards, and score it at the end."),
        _rules(7, "Variable Player Powers", "Each corporation picks a power of its own."),
        _rules(8, "Zone 5", "Zone 5 opens. In a campaign, the Bank helps at any time for campaign points."),
        _rules(9, "Type II Megastructures", "The last winner picks the next megastructure from Type II."),
        _rules(10, "Zone 6", "Zone 6 opens."),
        _rules(11, "Higher Type Megastructures", "Each type of megastructure opens when the last is built."),
        _rules(
            12, "Celestial Rebellion", "Ballots may be spoiled. If they outnumber every party, rebels rule."
        ),
        _rules(13, "Trade Unions", "The scarcest of generals, engineers and pilots casts 2 votes."),
        _story(14, "Saitama Slums"),
        _rules(
            15, "Yurushi Bank Loans", "Trade to take a loan. Each credit not repaid at the end costs 1 point."
        ),
        _rules(16, "Wage Squeeze", "Everyone starts with 2 credits."),
        _story(17, "Rioting in Yurushi"),
        _story(18, "Mining Disaster"),
        _rules(19, "Wotherby's", "Trade to take a project card of your choice."),
    )
}


def section_of(number: int) -> Section:
    absent = "The rulebook text that this game was built from lacks this section. Play goes on without it."
    return SECTIONS.get(number) or Section(number, f"Section {number}", "not_in_rulebook", absent)
