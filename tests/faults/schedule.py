"""Which faults, in what order and for how long. The seed fixes that; the machine's timing does the rest."""

from dataclasses import dataclass
from random import Random

from tests.faults.faults import KINDS

# The longest outlasts both the server's wait for Postgres and the lease on a bot's turn.
LONGEST_SECONDS = 5.5
_SECONDS = 0.5, 2, LONGEST_SECONDS
_PAIRED = 0.4


@dataclass(frozen=True)
class Fault:
    kind: str
    server: int
    seconds: float

    @property
    def target(self):
        target = KINDS[self.kind][1]
        return (target, self.server) if target == "server" else target


def schedule(seed, count, kinds):
    """Steps of one fault, or of two at once. Every kind comes once, at its longest, before any comes again."""
    dice = Random(seed)
    first = dice.sample(kinds, len(kinds))[:count]
    rest = dice.choices(kinds, [KINDS[kind][2] for kind in kinds], k=count - len(first))
    steps = []
    for number, kind in enumerate(first + rest):
        fault = Fault(
            kind, dice.randrange(2), LONGEST_SECONDS if number < len(first) else dice.choice(_SECONDS)
        )
        if steps and len(steps[-1]) == 1 and steps[-1][0].target != fault.target and dice.random() < _PAIRED:
            steps[-1].append(fault)
        else:
            steps.append([fault])
    return steps
