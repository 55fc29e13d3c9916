"""Finding a request's operation without Litestar, whose routing and request objects cost a fifth of a command."""

from collections.abc import Iterable, Mapping

from api.http.operations import Operation


class Router:
    """It knows the API's routes. Litestar gets the rest: pages, files, sockets and unknown paths."""

    def __init__(self, operations: Iterable[Operation]) -> None:
        self._by_path: dict[str, dict[str, Operation]] = {}
        for each in operations:
            # An export's table stands where other paths have their id.
            path = each.path.replace("{table}", "{id}")
            self._by_path.setdefault(path, {}).update(dict.fromkeys(each.methods, each))
        self._fixed = {path: methods for path, methods in self._by_path.items() if "{id}" not in path}

    def find(self, path: str) -> tuple[Mapping[str, Operation], str] | None:
        """The path's operations by method, and its `{id}`. A doubled or trailing slash is ignored."""
        return self._exactly(path) or self._exactly("/" + "/".join(filter(None, path.split("/"))))

    def _exactly(self, path: str) -> tuple[Mapping[str, Operation], str] | None:
        if methods := self._fixed.get(path):
            return methods, ""
        # Every path with an id begins /v1/THINGS/{id}.
        parts = path.split("/", 4)
        if len(parts) < 4 or not parts[3]:
            return None
        id, parts[3] = parts[3], "{id}"
        template = "/".join(parts)
        methods = self._by_path.get(template) or self._by_path.get(template.rpartition("/")[0] + "/{line}")
        # A trailing slash is no line.
        return (methods, id) if methods and not path.endswith("/") else None
