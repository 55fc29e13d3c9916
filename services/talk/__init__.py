"""Chat at the table, and blocking. None of it is in a game's log or its record."""
