"""Redis: change notifications and rate counters. Play goes on without either."""
