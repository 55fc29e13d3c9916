"""The Manager, the easier opponent: it prices each choice as the table stands, and does not look ahead."""
