"""An import of bookings, from the file's bytes to the answer."""

from collections import Counter
from collections.abc import Container
from datetime import datetime
from functools import partial

from pydantic import ConfigDict, Field
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_models.files.assignments import BOOKINGS, read_assignments
from gazeway_models.files.export_table import ExportTable
from gazeway_service.fleet import import_files
from gazeway_service.fleet.bookings import steps
from gazeway_service.fleet.bookings.plan import Fate, Plan, RowPlan, make_plan
from gazeway_service.fleet.import_files import ImportOptions, TableAnswer
from gazeway_service.fleet.terms import Terms
from gazeway_service.schemas import Schema
from gazeway_service.store import audit, fleets
from gazeway_service.store.database import Database, OutdatedError
from gazeway_service.store.tables import NO_VEHICLE, Key

TRIES = 3  # at a plan that no other call outdates before its first step


class Booking(Schema):
    """Of a row that is cancelled or skipped, only what was read."""

    model_config = ConfigDict(validate_by_name=True)

    driver_id: str | None
    vehicle_id: str | None
    start: datetime | None = Field(validation_alias="from", serialization_alias="from")
    to: datetime | None
    reference: str | None


class ImportedRow(Booking):
    line: int
    fate: Fate
    """`repeated`: another row has its time already. `cancelled`: nothing was stored to remove.
    `erased`: an erased driver's booking. `erased_driver`: another one with that driver's id."""
    assignment_id: str | None
    """Of the stored assignment that it is about."""
    before: Booking | None
    """That assignment as it was, if the row corrects or removes it."""


class Imported(TableAnswer):
    created: int
    corrected: int
    """Rows that were stored before, with other details."""
    removed: int
    """Rows that were stored before, and are now cancelled."""
    unchanged: int
    left_out: int
    """Rows with any other fate."""
    rows: list[ImportedRow]
    new_drivers: list[str]
    new_vehicles: list[str]
    matched_drivers: dict[str, str]
    """Each id that the file spells otherwise, and the fleet's own."""
    matched_vehicles: dict[str, str]


def import_bookings(
    database: Database, key: Key, content: bytes, options: ImportOptions, skip: Container[int]
) -> Imported:
    table = import_files.open_table(database, key, content, BOOKINGS, options)
    with import_files.explaining(table):
        with database.read() as session:  # UTC is only the default, and says nothing of the file
            zone = options.zone or fleets.zone_of(session, key.fleet_id, NO_VEHICLE)
        rows = read_assignments(table, zone or options.default_zone, options.day_first, skip)
        for _ in range(TRIES):
            with database.read() as session:
                plan = make_plan(session, key, table, rows)
            try:
                if not options.preview:
                    note = partial(_note, key, table, options, plan)
                    database.write_in_turns(key.fleet_id, [note, *steps.writes_of(plan, key)])
            except OutdatedError:
                continue
            return _answer(table, plan)
    raise ConflictError("Other calls keep changing these assignments, so send the file again.")


def _note(
    key: Key, table: ExportTable, options: ImportOptions, plan: Plan, session: Session
) -> None:
    import_files.remember(session, key, table, options.conventions)
    audit.add(session, key, "imported_assignments", None, **_counts(plan))


def _counts(plan: Plan) -> Counter[str]:
    counted = "created", "corrected", "removed", "unchanged"
    counts = Counter(dict.fromkeys((*counted, "left_out"), 0))
    counts.update(row.fate if row.fate in counted else "left_out" for row in plan.rows)
    return counts


def _answer(table: ExportTable, plan: Plan) -> Imported:
    wanted = plan.wanted
    return Imported(
        **dict(import_files.answer_of(table)),
        **_counts(plan),
        rows=[_row(row) for row in plan.rows],
        new_drivers=sorted({terms.driver_id for terms in wanted} - plan.drivers.known),
        new_vehicles=sorted({terms.vehicle_id for terms in wanted} - plan.vehicles.known),
        matched_drivers=plan.drivers.matched,
        matched_vehicles=plan.vehicles.matched,
    )


def _row(row: RowPlan) -> ImportedRow:
    before = row.stored if row.fate in ("corrected", "removed") else None
    about = {"line": row.terms.line, "fate": row.fate}
    stored = {"assignment_id": row.stored and row.stored.id, "before": before and before.shown()}
    return ImportedRow.model_validate(_as_read(row.terms) | about | stored)


def _as_read(terms: Terms) -> dict[str, object]:
    shown = {name: value or None for name, value in terms.shown().items()}
    return shown | {"from": None, "to": None} if terms.is_empty else shown
