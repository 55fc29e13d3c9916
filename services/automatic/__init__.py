"""The moves that the server makes by itself: bots, standing orders and clocks."""
