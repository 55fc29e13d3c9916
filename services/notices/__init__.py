"""Telling players what waits for them."""
