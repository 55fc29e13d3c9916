"""A campaign: a log of its own that links a series of games."""
