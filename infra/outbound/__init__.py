"""Requests to addresses that players give, which must not reach the operator's own network."""
