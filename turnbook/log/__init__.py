"""How a log grows: deciding, folding, follow-up entries and the hash chain. Everything that plays uses this."""
