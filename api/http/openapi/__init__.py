"""The OpenAPI document, made from the same types that requests are read with and answers written from."""
