"""What a release is held to, read in the same way when it is recorded and when it is checked."""

import csv
import hashlib
import io
import json
import zipfile
from pathlib import Path

RELEASE = Path(__file__).parent.parent / "fixtures/0.1.0"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def content_of(answer):
    """An answer as JSON values. Media is known by its checksum, and a refusal by its status."""
    if answer.status_code != 200:
        return {"status": answer.status_code}
    kind = answer.headers["content-type"].partition(";")[0]
    if kind == "application/json":
        body = answer.json()
    elif kind == "text/csv":
        body = list(csv.DictReader(io.StringIO(answer.text)))
    elif kind == "application/zip":
        with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
            body = {name: _file(name, archive.read(name)) for name in archive.namelist()}
    else:
        body = _file("", answer.content)
    return {"status": 200, "type": kind, "body": body}


def _file(name, content):
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in content.splitlines()]
    return json.loads(content) if name.endswith(".json") else hashlib.sha256(content).hexdigest()


def differences(old, new, where=""):
    """Each place where `new` lacks or changes something of `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name in new:
                yield from differences(value, new[name], f"{where}.{name}")
            else:
                yield f"{where}.{name} is missing"
        # In these, a further key is a changed result and not a new field.
        if where.endswith((".zone_seconds", ".events", ".evidence", ".zones")):
            yield from (f"{where}.{name} is new" for name in new if new[name] and name not in old)
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{where} had {len(old)} items and has {len(new)}"
        else:
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from differences(*pair, f"{where}[{index}]")
    elif old != new:
        yield f"{where} was {old!r:.80} and is {new!r:.80}"


def outline(openapi):
    """For each operation: the inputs it takes, those it requires, and what its successes hold."""
    operations = {}
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            takes, requires, gives = set(), set(), set()
            for parameter in operation.get("parameters", []):
                name = f"{parameter['in']}.{parameter['name']}"
                # A parameter that can be repeated still takes a single value.
                takes |= {f.replace("[]", "") for f in _fields(openapi, parameter["schema"], name)}
                requires |= {name} if parameter.get("required") else set()
            body = operation.get("requestBody", {})
            requires |= {"body"} if body.get("required") else set()
            for kind, content in body.get("content", {}).items():
                takes |= _fields(openapi, content.get("schema", {}), kind)
                requires |= _required(openapi, content.get("schema", {}), kind)
            for status, response in operation["responses"].items():
                if status.startswith("2"):
                    gives.add(status)
                    for kind, content in response.get("content", {}).items():
                        name = status if kind == "application/json" else f"{status} {kind}"
                        gives |= _fields(openapi, content.get("schema", {}), name, choices=False)
            parts = {"takes": takes, "requires": requires, "gives": gives}
            operations[f"{method.upper()} {path}"] = {k: sorted(v) for k, v in parts.items()}
    return operations


def _alternatives(openapi, schema):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return _alternatives(openapi, openapi["components"]["schemas"][name])
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [found for option in options for found in _alternatives(openapi, option)]
    return [] if schema.get("type") == "null" else [schema]


def _children(schema, name):
    children = {f"{name}.{field}": value for field, value in schema.get("properties", {}).items()}
    for keyword, suffix in (("items", "[]"), ("additionalProperties", "{}")):
        if isinstance(schema.get(keyword), dict):
            children[name + suffix] = schema[keyword]
    return children


def _fields(openapi, schema, name, choices=True):
    found = {name}
    for option in _alternatives(openapi, schema):
        found |= {f"{name}={value}" for value in option.get("enum", []) if choices}
        for child, value in _children(option, name).items():
            found |= _fields(openapi, value, child, choices)
    return found


def _required(openapi, schema, name):
    """Only what every alternative requires, since a caller can choose another."""
    each = [
        {f"{name}.{field}" for field in option.get("required", [])}.union(
            *(_required(openapi, value, child) for child, value in _children(option, name).items())
        )
        for option in _alternatives(openapi, schema)
    ]
    return set.intersection(*each) if each else set()
