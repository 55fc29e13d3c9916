"""What every kind of log shares: the repository, its cache, and the outbox for follow-up work."""
