"""Records: a whole log in one file, and its audit. docs/records.md specifies both."""
