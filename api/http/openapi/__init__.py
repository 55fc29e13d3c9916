"""The OpenAPI document, generated from the same types that read requests and write answers."""
