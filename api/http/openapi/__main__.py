"""`python -m api.http.openapi` prints the OpenAPI document, with no server."""

import sys

from api.http.openapi.document import document
from turnbook.codec import encode
from turnbook.registry import installed

sys.stdout.buffer.write(encode(document(installed())))
