"""An OpenAPI document as a tree of what programs rely on, with the prose left out."""

from tests.release.comparing import LIMITS


def operations(document):
    return {
        f"{method.upper()} {path}": _operation(operation, document)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def schemas(document, *, request):
    """Those of requests, whose names end in Input, or those of answers."""
    return {
        name: _shape(schema, request)
        for name, schema in document["components"]["schemas"].items()
        if name.endswith("Input") == request
    }


def _operation(operation, document):
    request = {
        f"{each['in']} {each['name']}": _shape(each["schema"], True) | _required(each.get("required"))
        for each in operation.get("parameters", ())
    }
    if body := operation.get("requestBody"):
        request["body"] = _content(body, True) | _required(body.get("required"))
    answers = {}
    for status, response in operation["responses"].items():
        shared = document["components"]["responses"]
        answers[status] = _content(shared[_name(response["$ref"])] if "$ref" in response else response, False)
    return {
        "id": operation["operationId"],
        "security": ["+".join(each) or "none" for each in operation.get("security") or [{}]],
        "request": request,
        "answers": answers,
    }


def _content(holder, request):
    return {
        media: _shape(each["schema"], request)
        | {f"frame {event}": _shape(frame, request) for event, frame in each.get("x-frames", {}).items()}
        for media, each in holder.get("content", {}).items()
    }


def _shape(schema, request):
    """One branch for each type that a value may have, under the name of that type or of its schema."""
    if "$ref" in schema:
        return {_name(schema["$ref"]): {}}
    if discriminator := schema.get("discriminator"):
        mapping = {value: _name(target) for value, target in discriminator["mapping"].items()}
        members = [_name(each["$ref"]) for each in schema["oneOf"]]
        return {f"by {discriminator['propertyName']}": mapping, "oneOf": members}
    if members := schema.get("anyOf") or schema.get("oneOf"):
        shape = {}
        for member in members:
            for kind, branch in _shape(member, request).items():
                shape[f"{kind} {len(shape)}" if kind in shape else kind] = branch
        return shape
    return {schema.get("type", "any"): _branch(schema, request)}


def _branch(schema, request):
    branch = {name: schema[name] for name in ("enum", "format", "default") if name in schema}
    if "const" in schema:
        branch["enum"] = [schema["const"]]
    if request:
        branch |= {name: schema[name] for name in LIMITS if name in schema and name != "required"}
    for name in ("items", "additionalProperties"):
        if isinstance(schema.get(name), dict):
            branch[name] = _shape(schema[name], request)
    for name, field in schema.get("properties", {}).items():
        branch[f".{name}"] = _shape(field, request) | _required(name in schema.get("required", ()))
    return branch


def _required(required):
    return {"required": True} if required else {}


def _name(reference):
    return reference.rpartition("/")[2]
