"""Keeping a player beyond one token: passwords, device links, apps, and deleting."""
