"""A tournament: its entrants, the pairing of its rounds, and its standings."""
