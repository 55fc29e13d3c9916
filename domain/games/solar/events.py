"""Every event that a game's log can hold. Each is defined beside the rule that emits it."""

from typing import Final

from domain.games.solar import (
    bases,
    election,
    gains,
    hubs,
    jobs,
    neds,
    outposts,
    setup,
    ships,
    shipyard,
    trade,
    workers,
)
from domain.ruleset import Event

EVENTS: Final[tuple[type[Event], ...]] = (
    *(setup.TableSet, setup.PhaseBegan, setup.PowerPicked, setup.InfluenceDealt, setup.InfluenceKept),
    *(
        workers.RoundBegan,
        workers.BagRefilled,
        workers.WorkersDrawn,
        workers.WorkersAssigned,
        workers.DrawnPlaced,
    ),
    *(gains.CreditsGained, gains.OreGained, gains.OutpostsBuilt, gains.StepOpened, gains.StepSkipped),
    *(jobs.TurnBegan, jobs.TurnEnded, jobs.JobTaken, jobs.WorkerHired, jobs.BonusTaken),
    *(jobs.ProjectUsed, jobs.Borrowed, ships.ShipMoved, ships.OreMined),
    *(outposts.OutpostCardUsed, outposts.OutpostsAssigned, outposts.OutpostMoved),
    *(hubs.WorkerRemoved, hubs.MilitaryGained, hubs.FundingGained, hubs.BallotCast),
    *(hubs.HubWorkerMoved, hubs.BonusesSwapped),
    *(trade.OreTraded, trade.BankVisited, trade.LoanTaken, trade.ProjectTaken),
    *(bases.BaseBuilt, bases.BaseBought, neds.NedPlaced, shipyard.ShipLeased, shipyard.ShipSold),
    *(election.EndTriggered, election.SeatReady, election.UnionVoted, election.VotesCounted),
    *(election.InfluenceRevealed, election.GameEnded, election.TokenPassed),
)
