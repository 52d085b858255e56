"""Lists as CSV, for a spreadsheet: in the fleet's time zone, with names, and with no formulas."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from fastapi.responses import StreamingResponse
from pydantic_core import to_jsonable_python
from sqlalchemy import Select, tuple_
from sqlalchemy.orm import InstrumentedAttribute, Session

from gazeway_models.files.escapes import escaped
from gazeway_service.api.access import Caller
from gazeway_service.store import fleets, reach
from gazeway_service.store.tables import Driver

SHEET: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {"text/csv": {}}}},
}
BATCH = 500

Row = TypeVar("Row")
Line = dict[str, Any]


def sheet(
    caller: Caller, name: str, columns: Sequence[str], batches: Iterable[list[Line]]
) -> StreamingResponse:
    """Each line has a `driver_id`, and gains `driver_name` if the key may see that driver."""

    def pieces() -> Iterator[str]:
        yield "\N{BYTE ORDER MARK}" + ",".join(columns) + "\r\n"  # so that Excel reads UTF-8
        for lines in batches:
            with caller.read() as session:
                zone = fleets.options_of(session, caller.fleet_id).zone
                ids, seen = (x["driver_id"] for x in lines), reach.visible(caller.key, Driver)
                names = fleets.names_of(session, caller.fleet_id, ids, seen)
            writer = csv.writer(text := io.StringIO())
            for line in lines:
                line["driver_name"] = names.get(line["driver_id"])
                writer.writerow(_cell(line.get(column), zone) for column in columns)
            yield text.getvalue()

    caller.audit_now(f"exported_{name}")
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(pieces(), media_type="text/csv", headers=headers)


def in_order(
    caller: Caller,
    query: Select[Row],
    order: Sequence[InstrumentedAttribute[Any]],
    show: Callable[[Session, Row], Line],
) -> Iterator[list[Line]]:
    """No transaction stays open while the client reads."""
    page = query = query.order_by(*order).limit(BATCH)
    while True:
        with caller.read() as session:
            rows = session.scalars(page).all()
            lines = [show(session, row) for row in rows]
        if not rows:
            return
        yield lines
        page = query.where(tuple_(*order) > tuple(getattr(rows[-1], c.key) for c in order))


def interval(line: Line) -> Line:
    low, high = line["score_interval"] or (None, None)
    return line | {"score_low": low, "score_high": high}


def _cell(value: object, zone: ZoneInfo) -> object:
    if isinstance(value, datetime):
        return to_jsonable_python(value.astimezone(zone))
    value = " ".join(value) if isinstance(value, list) else value
    return escaped(value) if isinstance(value, str) else value
