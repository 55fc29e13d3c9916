"""The methods of the client. `_async` is the source, from which generate_sync.py writes `_sync`."""
