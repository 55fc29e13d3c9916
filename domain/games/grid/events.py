"""Every event of the grid games. Their tags and fields are a storage format."""

from typing import Final

from domain.games.grid.administration import DistrictsPowered, GameEnded
from domain.games.grid.bidding import (
    AuctionOpened,
    BidRaised,
    DroppedOut,
    Passed,
    PlantSold,
    ScrapRequired,
    UraniumPhasedOut,
)
from domain.games.grid.building import BuildEnded, DistrictBuilt
from domain.games.grid.consortium import (
    ConsortiumPassed,
    ConsortiumPlaced,
    ConsortiumReturnedFuel,
    ConsortiumTookFuel,
    ConsortiumTookPlant,
)
from domain.games.grid.fast_bid import BidSealed, BidsOpened
from domain.games.grid.market import (
    DeckShuffled,
    PlantBuried,
    PlantDiscarded,
    PlantDrawn,
    RebatePlaced,
    RebateRemoved,
    Stage3Drawn,
)
from domain.games.grid.rounds import OrderSet, PhaseBegan, RoundBegan, StageBegan
from domain.games.grid.scrapping import PlantScrapped
from domain.games.grid.setup import BoardLaid, MarketDealt
from domain.games.grid.special.australia import MineMarketCleared, UraniumSold
from domain.games.grid.special.india import LastIncomePaid, OutageBegan
from domain.games.grid.special.manhattan import CitiesBlocked, DeckStageBegan, PlantPiled
from domain.games.grid.special.middle_east import OilShifted, Stage2CardDrawn, Stage2CardReturned
from domain.games.grid.special.spain_portugal import HeldPlantsAdded
from domain.games.grid.state import GridEvent
from domain.games.grid.supply import FuelBought, FuelRestocked

EVENTS: Final[tuple[type[GridEvent], ...]] = (
    *(BoardLaid, MarketDealt, RoundBegan, OrderSet, PhaseBegan, StageBegan),
    *(AuctionOpened, BidRaised, DroppedOut, Passed, BidSealed, BidsOpened, PlantSold),
    *(ScrapRequired, PlantScrapped, UraniumPhasedOut),
    *(PlantDrawn, PlantDiscarded, PlantBuried, RebatePlaced, RebateRemoved, Stage3Drawn, DeckShuffled),
    *(FuelBought, FuelRestocked, DistrictBuilt, BuildEnded, DistrictsPowered, GameEnded),
    *(ConsortiumPlaced, ConsortiumTookPlant, ConsortiumPassed, ConsortiumTookFuel, ConsortiumReturnedFuel),
    *(UraniumSold, MineMarketCleared, OutageBegan, LastIncomePaid, CitiesBlocked, PlantPiled, DeckStageBegan),
    *(Stage2CardDrawn, Stage2CardReturned, OilShifted, HeldPlantsAdded),
)
