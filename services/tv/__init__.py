"""Following whichever public game is most worth watching."""
