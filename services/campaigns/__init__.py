"""Creating, playing and reading campaigns."""
