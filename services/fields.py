"""Field types that several requests share."""

from typing import Annotated

from domain.shapes import Between

Prompt = Annotated[str, Between(0, 100)]
Key = Annotated[str, Between(0, 200)]
PaceMs = Annotated[int, Between(0, 60_000)]
BotId = Annotated[str, Between(1, 60)]
