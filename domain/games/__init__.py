"""The built-in games. pyproject.toml registers each ruleset as an entry point."""
