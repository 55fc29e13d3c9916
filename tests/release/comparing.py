"""Finds what a released surface has lost. A surface is a tree of dicts; its lists are sets."""

FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
# What narrows a request. Each may be dropped, and none may be added.
LIMITS = (*FLOORS, *CEILINGS, "enum", "format", "multipleOf", "pattern", "required", "uniqueItems")
# Below these keys is what a program sends, rather than what it is given.
REQUESTS = ("request", "request schemas", "command line", "parameters")


def losses(then, now, where=(), request=False):
    """Gives a sentence for each change that could break a program written for `then`."""
    for key, old in then.items():
        at = (*where, key)
        if key not in now:
            if not (request and key in LIMITS):
                yield _say(at[:-1], "is no longer required") if key == "required" else _say(at, "is gone")
        elif isinstance(old, dict):
            yield from losses(old, now[key], at, request or key in REQUESTS)
        elif isinstance(old, list):
            yield from (_say(at, f"has lost {each!r}") for each in old if each not in now[key])
        elif _is_worse(key, old, now[key]):
            yield _say(at, f"was {old!r} and is {now[key]!r}")
    for key in (key for key in now if key not in then):
        if request and key in LIMITS:
            yield _say(where, "is now required" if key == "required" else f"has a new limit, {key}")
        elif request and isinstance(now[key], dict) and now[key].get("required"):
            yield _say((*where, key), "is new and required")
        elif not request and key == "null":
            yield _say(where, "may now be null")


def _is_worse(key, old, new):
    # The async client's methods were plain functions that returned coroutines. Callers await either kind.
    if key == "async":
        return old and not new
    if key in FLOORS:
        return new > old
    return new < old if key in CEILINGS else new != old


def _say(where, what):
    return f"{' > '.join(where)} {what}"
