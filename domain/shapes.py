"""Marks for `Annotated` types, which the codec enforces and the OpenAPI document describes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, ClassVar

from domain.evolving import frozen


@frozen
class Between:
    """Bounds on an integer, or on the length of a text, tuple or mapping."""

    least: int
    most: int


@frozen
class OneOf:
    """The allowed strings, for when they come from data and so cannot be a `Literal`."""

    values: Iterable[str]
    """Hashable. It is iterated at each use, so it may look its texts up lazily."""
    only_requests: bool = False
    """A logged event may hold another text, such as the id of something that is no longer installed."""


@frozen
class FilledIn:
    """The server fills this field in. A request cannot set it.

    So that options copied from a record still work, a value that `is_ours` accepts is ignored and not refused.
    """

    is_ours: Callable[[Any], bool]


@frozen
class Installed:
    """The text is the id of an installed ruleset."""

    with_campaign: bool = False

    def ids(self, rulesets: Mapping[str, Any]) -> tuple[str, ...]:
        return tuple(id for id in rulesets if not self.with_campaign or rulesets[id].campaign)


@frozen
class ByPlayer:
    """A player wrote this text, so the names that an operator hides are masked in it."""


@frozen
class Matching:
    """A pattern that the whole text must match. `meaning` describes it in error messages."""

    pattern: str
    meaning: str


@frozen
class OnlyIfSet:
    """The field is left out while it holds its default."""


@frozen
class Part:
    """Stands for a type that depends on the game's ruleset: the field of its `Shapes` with this name."""

    name: str


@frozen
class Documented:
    """The value is held as plain JSON. The OpenAPI document describes it with this type."""

    shape: type


class Sparse:
    """Encoded without the fields that hold their defaults."""

    __slots__ = ()


class Extended:
    """Encoded as one flat object: the fields of its first field, followed by its own other fields."""

    __slots__ = ()


class Recurring:
    """The same object is encoded many times, so the writer caches the result."""

    __slots__ = ()


class Tagged:
    """A member of a union. `tag` is its `type` on the wire and in storage, so it never changes."""

    __slots__ = ()
    tag: ClassVar[str]


Count = Annotated[int, Between(0, 1_000_000)]
# No control characters, line breaks or direction overrides, so a name cannot disturb the text around it.
_PLAIN = r"[^\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]*"
PLAIN_TEXT = Matching(_PLAIN, "text without control characters or line breaks")
VISIBLE = Matching(r".*[^\s\u200b-\u200f\u2060\u3164\ufeff].*", "more than spaces")
Name = Annotated[str, Between(1, 60), PLAIN_TEXT, VISIBLE]
PlayerName = Annotated[Name, ByPlayer()]
PlayerText = Annotated[str, ByPlayer()]
RulesetId = Annotated[str, Installed()]
CampaignRulesetId = Annotated[str, Installed(with_campaign=True)]
Colour = Annotated[str, Matching("#[0-9a-fA-F]{6}", "a colour such as #e4572e")]
