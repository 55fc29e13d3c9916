"""Players, their tokens and ratings, and the limits on what one caller may ask."""
