"""The brain's decisions in Bidding."""

from collections.abc import Sequence
from functools import lru_cache, partial
from zlib import crc32

from attrs import field

from domain.evolving import frozen
from domain.games.grid.bots import candidates, reasons
from domain.games.grid.bots.appraisal import Appraisal, weakest
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.mind import Mind
from domain.games.grid.commands import Bid, OpenAuction, Pass, ScrapPlant, SealedBid
from domain.games.grid.offers import BidOffer, SealedBidOffer
from domain.ruleset import Advice


def open_auction(mind: Mind) -> Advice:
    appraisal = _appraisal(mind)
    plant, remark = appraisal.choice(), ""
    if mind.traits.steps:
        plant, remark = mind.choose(
            candidates.plants_to_open(appraisal, plant),
            partial(candidates.opening, mind.seat),
            lambda plant: f"opening plant {plant}" if plant else "buying no plant",
        )
    if not plant:
        return Advice(Pass(), reasons.no_plant(appraisal, remark))
    return Advice(
        OpenAuction(plant, mind.position.minimum_bid(plant)), reasons.opening(appraisal, plant, remark)
    )


def bid(mind: Mind, offer: BidOffer | SealedBidOffer, may_pass: bool) -> Advice:
    appraisal, plant = _appraisal(mind), offer.plant
    limit, searched = appraisal.limit(plant), False
    if mind.traits.steps and _in_doubt(appraisal, offer, limit):
        limit, searched = _searched_limit(_lot(mind, plant)), True
    if limit < offer.min and may_pass:
        return Advice(Pass(), reasons.dropping_out(appraisal, plant, offer.min, limit, searched))
    if isinstance(offer, BidOffer):
        return Advice(Bid(offer.min), reasons.raising(appraisal, plant, offer.min, limit, searched))
    return Advice(SealedBid(max(limit, offer.min)), reasons.sealing(appraisal, plant, limit, searched))


def scrap(mind: Mind, plants: Sequence[int]) -> Advice:
    plant, remark = weakest(mind.outlook, mind.weights, tuple(plants)), ""
    if mind.traits.steps:
        powers = mind.position.setting.powers
        others = [other for other in plants if other != plant and powers[other] <= powers[plant] + 1]
        plant, remark = mind.choose(
            [plant, *others],
            partial(candidates.scrapping, mind.seat),
            lambda plant: f"scrapping plant {plant}",
        )
    return Advice(ScrapPlant(plant), reasons.scrapping(mind.position, mind.outlook, mind.seat, plant, remark))


def _appraisal(mind: Mind) -> Appraisal:
    appraisal = Appraisal(mind.position, mind.outlook, mind.seat, mind.weights)
    if mind.traits.whim:
        for plant in mind.position.market:
            appraisal.known[plant] = (
                appraisal.worth(plant) + mind.traits.whim * _dice_for(mind, plant).spread()
            )
    return appraisal


def _dice_for(mind: Mind, plant: int) -> Dice:
    """The same at every raise. With fresh chance each time, a bot would quit at its first low estimate."""
    position = mind.position
    return Dice(crc32(f"{position.round}/{mind.seat}/{plant}/{position.money}/{position.market}".encode()))


def _in_doubt(appraisal: Appraisal, offer: BidOffer | SealedBidOffer, limit: int) -> bool:
    """Whether a search could change the answer. Far below instinct's limit, or far above, it would not."""
    if appraisal.outlook.left < 1.5:
        return True
    if appraisal.bargain(offer.plant) < -candidates.LONG_SHOT:
        return False
    return isinstance(offer, SealedBidOffer) or offer.min > limit - 8


@frozen
class _Lot:
    """All that a searched limit depends on, so that one search serves every raise."""

    facts: tuple[object, ...]
    plant: int
    rivals: tuple[int, ...]
    mind: Mind = field(eq=False)


def _lot(mind: Mind, plant: int) -> _Lot:
    view, auction = mind.view, mind.view.auction
    assert auction is not None
    rivals = tuple(seat for seat in auction.bidders if seat != mind.seat)
    moment = view.round, view.stage, view.order, view.done, view.plant_sold, view.uranium_phased_out
    table = view.companies, view.consortium, view.plant_market, view.fuel_market, view.special
    return _Lot((mind.position.setting, mind.traits, mind.seat, moment, table), plant, rivals, mind)


@lru_cache(maxsize=32)
def _searched_limit(lot: _Lot) -> int:
    mind, plant = lot.mind, lot.plant
    mind.dice = _dice_for(mind, plant)
    appraisal, least = _appraisal(mind), mind.position.minimum_bid(plant)
    guess = appraisal.limit(plant) or least - 2 + int(min(0.0, appraisal.bargain(plant)) / 2)
    buy = partial(candidates.buying, mind.seat, plant)
    return mind.search().limit(buy, partial(candidates.ceding, list(lot.rivals), plant), guess, least)
