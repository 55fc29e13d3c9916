"""Creating, entering and following tournaments, and running them from round to round."""
