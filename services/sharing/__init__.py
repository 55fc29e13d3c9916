"""Sharing one process fairly: whatever costs much has an owner, and owners take turns."""
