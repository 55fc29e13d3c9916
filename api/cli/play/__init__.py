"""`turnbook play`: a game in the terminal."""

from api.cli.play.command import play

__all__ = ["play"]
