"""Bots run in separate processes, so one that hangs or crashes cannot harm the server."""
