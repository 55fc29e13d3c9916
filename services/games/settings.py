"""The settings that a host can give a new game, a fork or a campaign's game."""

from typing import Annotated, Protocol

from domain.shapes import Name, OnlyIfSet
from domain.table.night import Night
from domain.table.table import BankSeconds, DelaySeconds, OnTimeout, Settings, Tags, UndoMode, Visibility

# Each is left out of a request's digest while unset, so that a request from before an upgrade can still be retried.
TitleField = Annotated[Name | None, OnlyIfSet()]
BankField = Annotated[BankSeconds | None, OnlyIfSet()]
NightField = Annotated[Night | None, OnlyIfSet()]
OnTimeoutField = Annotated[OnTimeout, OnlyIfSet()]
AdviceField = Annotated[bool, OnlyIfSet()]
DelayField = Annotated[DelaySeconds, OnlyIfSet()]


class SettingsRequest(Protocol):
    @property
    def turn_seconds(self) -> int | None: ...
    @property
    def title(self) -> str | None: ...
    @property
    def bank_seconds(self) -> int | None: ...
    @property
    def night(self) -> Night | None: ...
    @property
    def on_timeout(self) -> OnTimeout: ...
    @property
    def advice(self) -> bool: ...
    @property
    def watch_delay_seconds(self) -> int: ...


def settings_for(
    request: SettingsRequest, visibility: Visibility, undo: UndoMode, rated: bool = False, tags: Tags = ()
) -> Settings:
    return Settings(
        *(visibility, undo, rated, request.turn_seconds, tags),
        *(request.title, request.bank_seconds, request.night, request.on_timeout, request.advice),
        request.watch_delay_seconds,
    )
