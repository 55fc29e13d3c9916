"""PettingZoo environments. They need the extra `env`, and docs/training.md describes them."""

import secrets
from collections import Counter
from collections.abc import Mapping
from typing import Any, Final

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        "turnbook.env needs PettingZoo. Install Turnbook with its extra: pip install '.[env]'"
    ) from error

from domain.encoding import Choices, Draft, WithEncoding
from domain.ruleset import SPECTATOR, AnyRuleset, Outcome, Refusal, Viewer
from turnbook import arguments
from turnbook.engine import Game
from turnbook.log.position import Position
from turnbook.registry import installed

Observation = dict[str, Any]
# Hidden money is -1. Larger figures are cut to the upper bound.
_BOUNDS: Final = (-1, 10_000)


def make(
    ruleset: str | AnyRuleset,
    seats: int | None = None,
    options: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> AECEnv[str, Observation, Any]:
    """An AEC environment. `seats` is by default the fewest that the ruleset takes."""
    return OrderEnforcingWrapper(GameEnv(ruleset, seats, options, render_mode))


class GameEnv(AECEnv[str, Observation, Any]):  # type: ignore[misc]
    agent_selection: str
    infos: dict[str, dict[str, Any]]
    _position: Position
    _content: Any
    # The seat that must move, its actions so far in this decision, and those that can follow.
    _seat: int | None
    _draft: Draft
    _choices: Choices

    def __init__(
        self,
        ruleset: str | AnyRuleset,
        seats: int | None,
        options: Mapping[str, Any] | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self._rules = rules = arguments.ruleset(ruleset)
        if not isinstance(rules, WithEncoding):
            others = ", ".join(id for id, each in installed().items() if isinstance(each, WithEncoding))
            raise Refusal("no_environment", f"{rules.name} has no environment. These have one: {others}.")
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode is None or "ansi", not {render_mode!r}.')
        self._encoding: WithEncoding[Any, Any] = rules
        count = rules.min_seats if seats is None else arguments.seats(rules, seats)
        self._options = arguments.options(rules, options)
        name = f"turnbook_{rules.id.replace('-', '_')}_v0"
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in range(count)]
        self._seed, self._resets = secrets.token_hex(16), 0
        self._deal("")
        self.action_names = tuple(self._encoding.actions(self._content))
        self._numbers = {name: number for number, name in enumerate(self.action_names)}
        self.observation_fields: dict[str, slice] = {}
        size = 0
        for name, numbers in self._groups(0).items():
            self.observation_fields[name] = slice(size, size := size + len(numbers))
        actions = len(self.action_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*_BOUNDS, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def game(self) -> Game:
        """The game so far, secrets included. A decision that is half made is not in it."""
        return Game(self._position, self._content)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals the game of `str(seed)`. Later resets with no seed follow from it. `options` is ignored."""
        if seed is not None:
            self._seed, self._resets = str(seed), 0
        self._deal(f"{self._seed}/{self._resets}" if self._resets else self._seed)
        self._resets += 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._ask()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        numbers = [number for group in self._groups(seat).values() for number in group]
        mask = np.zeros(len(self.action_names), np.int8)
        if seat == self._seat:
            mask[[self._numbers[action] for action in self._choices]] = 1
        return {"observation": np.array(numbers, np.float32).clip(*_BOUNDS), "action_mask": mask}

    def step(self, action: Any) -> None:
        """Raises `Refusal`, and changes nothing, for an action that the mask rules out."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        name = self.action_names[action] if self.action_space(self.agent_selection).contains(action) else None
        if name is None or name not in self._choices:
            legal = ", ".join(f"{self._numbers[each]} ({each})" for each in self._choices)
            raise Refusal("illegal_action", f"Action {action!r} is not legal now. Choose from {legal}.")
        # Steps that leave no choice are taken at once, up to the end of the decision.
        while (command := self._choices[name]) is None:
            self._draft = (*self._draft, name)
            self._choices = self._legal()
            if len(self._choices) > 1:
                return
            (name,) = self._choices
        assert self._seat is not None
        self._position = self._position.play(self._seat, command)
        self._ask()

    def render(self) -> str | None:
        """The table as a spectator sees it."""
        if self.render_mode is None:
            return None
        view = self._rules.view(self._position.table.state, SPECTATOR)
        return "\n".join(self._rules.describe(view, self.possible_agents, self._content))

    def close(self) -> None:
        """There is nothing to release."""

    def _deal(self, seed: str) -> None:
        self._position = Position.seeded(self._rules, self._options, [None] * len(self.possible_agents), seed)
        self._content = self._rules.content(self._position.table.state)
        self._seat, self._draft = None, ()

    def _ask(self) -> None:
        table, self._draft = self._position.table, ()
        if outcome := table.outcome():
            self._seat = None
            self.rewards = {self.possible_agents[seat]: reward for seat, reward in _rewards(outcome).items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
            return
        self._seat = seat = table.waiting_on[0]
        self.agent_selection = self.possible_agents[seat]
        self._view, self._offers = self._rules.view(table.state, Viewer(seat)), table.offers(seat)
        self._choices = self._legal()

    def _legal(self) -> Choices:
        assert self._seat is not None
        return self._encoding.legal_actions(self._view, self._offers, self._content, self._seat, self._draft)

    def _groups(self, seat: int) -> Mapping[str, Any]:
        # A draft may be a sealed bid, so only its own seat sees it.
        own = seat == self._seat
        view = self._view if own else self._rules.view(self._position.table.state, Viewer(seat))
        draft = self._draft if own else ()
        taken = Counter(draft)
        groups = self._encoding.observe(view, self._content, seat, draft)
        return {**groups, "draft": [taken[action] for action in self.action_names]}


def _rewards(outcome: Outcome) -> dict[int, float]:
    """The rivals that a seat beat, less those that beat it, as a share of all. Alone, 1 for a win and else -1."""
    ranking = outcome.ranking
    if len(ranking) == 1:
        return {0: 1.0 if ranking[0].won else -1.0}
    return {
        own.seat: sum((other.place > own.place) - (other.place < own.place) for other in ranking)
        / (len(ranking) - 1)
        for own in ranking
    }
