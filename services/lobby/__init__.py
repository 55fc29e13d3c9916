"""Lists of games, and rebuilding the read models behind them."""
