"""The public library: play, record and audit games with no server. docs/library.md describes it."""
