"""Worker processes for bots and audits. Work that hangs or crashes there cannot harm the server."""
