"""The processes that the arena plays its matches in."""
