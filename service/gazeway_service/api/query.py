"""Refuses a query that a route would read only in part. It holds for every route, by itself."""

import difflib
from collections.abc import Collection
from types import UnionType
from typing import Annotated, Union, get_args, get_origin

from fastapi import Request, params
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute

from gazeway_models.errors import InputError

# What other APIs call ours, where the spelling gives no hint.
_ALSO_CALLED = {
    "from": ("since", "start", "after", "begin", "start_date"),
    "to": ("until", "end", "before", "end_date"),
    "search": ("q", "query", "name"),
    "cursor": ("page", "offset", "next"),
    "limit": ("per_page", "page_size", "count"),
    "review": ("status",),
    "tz": ("timezone", "time_zone"),
}


async def check(request: Request) -> None:
    route: APIRoute = request.scope["route"]
    if not (request.query_params and route.include_in_schema):
        return
    known = _parameters(route)
    for name in request.query_params:
        if name not in known:
            raise InputError(f"There is no parameter `{name[:60]}` here. {_advice(name, known)}")
        if not known[name] and len(set(request.query_params.getlist(name))) > 1:
            raise InputError(f"`{name}` takes one value, and was given several.")


def _parameters(route: APIRoute) -> dict[str, bool]:
    """Each that the route or a dependency declares, and whether it can be repeated."""
    return {
        field.alias: _is_list(field.field_info.annotation)
        for field in get_flat_params(route.dependant)
        if not isinstance(field.field_info, params.Path | params.Header | params.Cookie)
    }


def _is_list(annotation: object) -> bool:
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return any(map(_is_list, get_args(annotation)))
    return get_origin(annotation) in (list, set, tuple)


def _advice(name: str, known: Collection[str]) -> str:
    meanings = {other: ours for ours in known for other in (ours, *_ALSO_CALLED.get(ours, ()))}
    close = difflib.get_close_matches(name[:60].lower(), meanings, n=1)
    guess = f"Did you mean `{meanings[close[0]]}`? " if close else ""
    return f"{guess}This call takes {', '.join(f'`{n}`' for n in sorted(known)) or 'none'}."
