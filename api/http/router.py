"""Finding a request's operation without Litestar, whose routing and request objects cost a fifth of a command."""

from collections.abc import Iterable

from api.http.operations import Operation


class Router:
    """It knows only exact matches. Litestar gets the rest: static files, sockets, preflights, 404 and 405."""

    def __init__(self, operations: Iterable[Operation]) -> None:
        self._operations = {(method, each.path): each for each in operations for method in each.methods}
        self._fixed_paths = {path for _, path in self._operations if "{id}" not in path}

    def find(self, method: str, path: str) -> tuple[Operation, str] | None:
        """The operation, and the `{id}` of its path."""
        template, id = path, ""
        if path not in self._fixed_paths:
            # Every path with an id begins /v1/THINGS/{id}.
            parts = path.split("/", 4)
            if len(parts) < 4 or not parts[3]:
                return None
            id, parts[3] = parts[3], "{id}"
            template = "/".join(parts)
        operation = self._operations.get((method, template))
        return (operation, id) if operation else None
