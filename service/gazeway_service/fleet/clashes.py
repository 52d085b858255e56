"""Refuses two drivers in one vehicle at once, or one driver in two, and says which they are."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.fleet.terms import Rota, Terms
from gazeway_service.schemas import wall_time
from gazeway_service.store import reach
from gazeway_service.store.tables import FOREVER, Assignment, Key

MOST_LISTED = 50


def refuse(
    session: Session, key: Key | None, wanted: Sequence[Terms], staying: Sequence[Terms]
) -> None:
    """Of an assignment that the key may not see, it learns only that something is in the way."""
    if not (found := list(islice(_clashes(wanted, staying), MOST_LISTED))):
        return
    query = select(Assignment.id).where(Assignment.id.in_(other.id for _, other in found))
    seen = {None, *session.scalars(query.where(reach.visible(key, Assignment)) if key else query)}
    told = [(terms, other if other.id in seen else None) for terms, other in found]
    raise ConflictError(
        _message(*told[0]),
        clashes=[{"wanted": _shown(a), "other": b and _shown(b)} for a, b in told],
    )


def _clashes(wanted: Sequence[Terms], staying: Sequence[Terms]) -> Iterator[tuple[Terms, Terms]]:
    """One for each that has any, so that their number says nothing of what is stored."""
    rota = Rota(staying)
    latest: dict[tuple[str, str], Terms] = {}  # of each driver and vehicle, the one that ends last
    for terms in sorted(wanted, key=lambda t: t.start):
        owners = ("vehicle", terms.vehicle_id), ("driver", terms.driver_id)
        earlier = [latest[o] for o in owners if o in latest and latest[o].end > terms.start]
        if other := earlier[0] if earlier else next(rota.overlapping(terms), None):
            yield terms, other
        latest |= {o: terms for o in owners if o not in latest or latest[o].end < terms.end}


def _message(terms: Terms, other: Terms | None) -> str:
    if other and other.names == terms.names:
        rule = f"`{terms.driver_id}` is assigned twice"
    elif other and other.vehicle_id == terms.vehicle_id:
        rule = f"Two drivers cannot be in `{terms.vehicle_id}` at once"
    else:
        rule = f"`{terms.driver_id}` cannot be in two vehicles at once"
    what = _described(other) if other else "an assignment that this key cannot see"
    advice = "Correct one of them" if other else "Ask whoever manages the whole fleet"
    if terms.line:
        advice += f", or leave the line out with `?skip={terms.line}`"
    return f"{rule}: {_described(terms)} overlaps {what}. {advice}."


def _described(terms: Terms) -> str:
    start = f"{wall_time(terms.start):%Y-%m-%d %H:%M:%S}"
    end = f"to {wall_time(terms.end):%Y-%m-%d %H:%M:%S}" if terms.end < FOREVER else "onward"
    text = f"`{terms.driver_id}` in `{terms.vehicle_id}` from {start} UTC {end}"
    text += f", reference `{terms.reference}`" if terms.reference else ""
    if terms.id:
        return f"a stored assignment ({text}, at /assignments/{terms.id})"
    return f"line {terms.line} ({text})" if terms.line else f"this ({text})"


def _shown(terms: Terms) -> dict[str, Any]:
    return {"id": terms.id, "line": terms.line, **terms.shown()}
