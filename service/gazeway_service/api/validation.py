"""pydantic's complaints about a request, without the names of its types and patterns."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

Error = Mapping[str, Any]

# How pydantic names the member of a union in an error's place.
_MEMBER = re.compile(r"[A-Z][a-z]+\w*|[a-z-]+\[.*|constrained-\w+|str|int|float|bool")
# These say that the input was not meant as that member at all.
_OTHER_SHAPE = "extra_forbidden", "missing", "literal_error", "model_attributes_type"
_PLAINLY = {
    "missing": "it is needed",
    "extra_forbidden": "there is no such field",
    "string_pattern_mismatch": "it is empty, or has a character that it may not have",
}


def plain(errors: Sequence[Error]) -> list[Error]:
    """Of a union, only the member that the input comes nearest to is spoken of."""
    unions: dict[tuple[object, ...], dict[object, list[Error]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for error in errors:
        place = tuple(error["loc"])
        given = len(place) - (error["type"] == "extra_forbidden")  # that name is the sender's
        members = [i for i in range(given) if _MEMBER.fullmatch(str(place[i]))]
        where = tuple(part for index, part in enumerate(place) if index not in members)
        union, member = (place[: members[0]], place[members[0]]) if members else ((), None)
        message = _PLAINLY.get(error["type"], error["msg"])
        unions[union][member].append({**error, "loc": where, "msg": message})
    kept = [
        error
        for union, members in unions.items()
        for error in min(members.values(), key=partial(_misfit, len(union)))
    ]
    # A list that has lost an item to an error is then called too short as well.
    return [e for e in kept if not any(_lies_in(other, e) for other in kept[:10])]


def _misfit(depth: int, errors: list[Error]) -> tuple[int, int]:
    shapes = sum(e["type"] in _OTHER_SHAPE and len(e["loc"]) <= depth + 1 for e in errors)
    return shapes, -max(len(error["loc"]) for error in errors)


def _lies_in(inner: Error, outer: Error) -> bool:
    length = len(outer["loc"])
    return len(inner["loc"]) > length and inner["loc"][:length] == outer["loc"]
