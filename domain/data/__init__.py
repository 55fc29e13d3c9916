"""Reading data from outside: bytes to text, and JSON or TOML values to attrs types."""
