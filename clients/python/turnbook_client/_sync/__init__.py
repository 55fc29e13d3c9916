# Generated from _async/__init__.py by clients/python/generate_sync.py. Do not edit.
"""The methods of the client. `_async` is the source, from which generate_sync.py writes `_sync`."""
