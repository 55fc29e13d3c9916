"""The HTTP API: routes, the OpenAPI document, and serving the web client."""
