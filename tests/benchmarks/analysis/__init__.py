"""Fits the win chances, and measures them and the judge. docs/analysis.md has the method and the results."""
