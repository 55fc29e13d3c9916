"""Seeded matches between bots, with no server: planning them, playing them and reporting the results."""
