"""Sending notices to addresses that players give: the announcer queues them, and the courier delivers them."""
