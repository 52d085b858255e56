"""Opens the file of an import as its caller says, or as was said before of the same header."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import GazewayError
from gazeway_models.files import workbooks
from gazeway_models.files.export_table import Conventions, ExportKind, ExportTable
from gazeway_service.schemas import Schema
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Key, StoredConventions

WHOLE_FLEET = ""


@dataclass(frozen=True)
class ImportOptions:
    conventions: Conventions
    sheet: str | None
    zone: tzinfo | None
    default_zone: tzinfo | None
    day_first: bool | None
    preview: bool


class TableAnswer(Schema):
    header: list[str] = []
    """The file's own titles."""
    columns: dict[str, list[str]] = {}
    """The titles that were read as each column."""


def open_table(
    database: Database, key: Key, content: bytes, kind: ExportKind, options: ImportOptions
) -> ExportTable:
    remembered: dict[str, Conventions] = {}
    query = select(StoredConventions).filter_by(fleet_id=key.fleet_id)
    with database.read() as session:
        for holder in dict.fromkeys((WHOLE_FLEET, _holder(key))):
            for row in session.scalars(query.filter_by(holder=holder)):
                earlier = remembered.get(row.header, Conventions())
                remembered[row.header] = Conventions.model_validate(row.body).over(earlier)
    return workbooks.table_in(
        content,
        options.sheet,
        lambda text: ExportTable(text, kind, options.conventions, remembered),
    )


@contextmanager
def explaining(table: ExportTable | None) -> Iterator[None]:
    """A refusal says how the columns were read, since a wrong one is the cause of many."""
    try:
        yield
    except GazewayError as error:
        error.members |= dict(answer_of(table))
        if error.members.get("question") == "columns":
            error.args = (f"{error} Say which is which with `?column=NAME:TITLE`.",)
        raise


def answer_of(table: ExportTable | None) -> TableAnswer:
    if table is None:
        return TableAnswer()
    return TableAnswer(header=table.titles, columns={n: t for n, t in table.columns.items() if t})


def remember(session: Session, key: Key, table: ExportTable, given: Conventions) -> None:
    """Two systems can both write `time,speed`, so a unit is kept only with a chosen column."""
    if given == Conventions():
        return
    where = {"fleet_id": key.fleet_id, "holder": _holder(key), "header": table.key}
    row = session.get(StoredConventions, where) or StoredConventions(**where, body={})
    kept = given.over(Conventions.model_validate(row.body))
    if "speed" not in kept.columns:
        kept.unit = None
    if kept.similar_ids == "different":  # those ids exist now, and the next ones are asked about
        kept.similar_ids = None
    row.body = kept.model_dump(exclude_defaults=True)
    session.add(row)


def _holder(key: Key) -> str:
    """What a held key says must not change how the rest of the fleet's files are read."""
    held = key.vehicle_id or sorted(key.groups or ())
    return json.dumps(held) if held else WHOLE_FLEET
