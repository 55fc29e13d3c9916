"""`turnbook new-game`: a plug-in to start from. Its files are in template/."""

from api.cli.new_game.command import new_game

__all__ = ["new_game"]
