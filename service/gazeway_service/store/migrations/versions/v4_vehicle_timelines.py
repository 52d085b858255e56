"""Assignments and groups, and the recording broken up. Each old one has its driver named.

Tables are altered in place: on SQLite, copying one would cascade to the rows that point at it.
"""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.types import TypeEngine

revision = "4"
down_revision = "3"

Columns = Mapping[str, Any]  # each name with its type
JSON = sa.JSON(none_as_null=True)
# The columns that leave `recordings`, and for which of its rows.
UPLOAD = "video, survey, segments, segments_done, request"
RESULTS = (
    "calibration, classifier, score, coverage, counted_seconds, zone_seconds, warnings, tally, "
    "glances, gaze_map"
)
COPIES = [
    ("uploads", UPLOAD, "source IN ('upload', 'calibration')"),
    ("streams", "heard_at", "source = 'live'"),
    ("results", RESULTS, "true"),
]


def upgrade() -> None:
    _add_assignments_and_groups()
    _add_parts_of_recordings()
    _reshape_recordings()
    _add("tallies", "vehicle_id", sa.Text(), "")
    op.execute(
        "UPDATE tallies SET vehicle_id = recordings.vehicle_id FROM recordings "
        "WHERE recordings.id = tallies.recording_id AND recordings.vehicle_id != ''"
    )
    _index("tallies", "fleet_id", "vehicle_id", "start")
    _index("events", "fleet_id", "vehicle_id", "at")


def _add_assignments_and_groups() -> None:
    _table(
        "assignments",
        ["id"],
        {"id": sa.Text(), "driver_id": sa.Text(), "vehicle_id": sa.Text()}
        | dict.fromkeys(("start", "end", "created_at"), sa.Double()),
        {"reference": sa.Text(), "report_at": sa.Double(), "reported": sa.Text()},
    )
    for columns in (
        ("vehicle_id", "end"),
        ("driver_id", "end"),
        ("reference", "start", "id"),
        ("start", "id"),
    ):
        _index("assignments", "fleet_id", *columns)
    _index("assignments", "report_at")
    named = {"id": sa.Text(), "created_at": sa.Double()}
    _table("groups", ["fleet_id", "id"], named, {"name": sa.Text()})
    member = dict.fromkeys(("group_id", "kind", "member_id"), sa.Text())
    _table("group_members", ["fleet_id", *member], member, {})
    _index("group_members", "fleet_id", "kind", "member_id")
    op.add_column("keys", sa.Column("vehicle_id", sa.Text()))
    op.add_column("keys", sa.Column("groups", JSON))
    _add("vehicles", "configured", sa.Boolean(), sa.true())


def _add_parts_of_recordings() -> None:
    key, counts = {"recording_id": sa.Text()}, ("segments", "segments_done")
    files = {"video": sa.Text(), "survey": JSON, "request": JSON}
    _table("uploads", [*key], key | dict.fromkeys(counts, sa.BigInteger()), files)
    _index("uploads", "video")
    _table("streams", [*key], key | {"heard_at": sa.Double()}, {"interruption": sa.Text()})
    _add("streams", "failed_frames", sa.BigInteger(), "0")
    _table(
        "results",
        [*key],
        key | {"zone_seconds": JSON, "warnings": JSON},
        dict.fromkeys(("calibration", "classifier"), sa.Text())
        | dict.fromkeys(("coverage", "counted_seconds"), sa.Double())
        | {"score": sa.BigInteger(), "tally": JSON, "glances": sa.LargeBinary(), "gaze_map": JSON},
    )
    op.execute(
        "UPDATE recordings SET heard_at = ended_at WHERE source = 'live' AND heard_at IS NULL"
    )
    for table, columns, which in COPIES:
        op.execute(
            f"INSERT INTO {table} (recording_id, fleet_id, {columns}) "
            f"SELECT id, fleet_id, {columns} FROM recordings WHERE {which}"
        )
    pair = dict.fromkeys(("driver_id", "vehicle_id", "estimator", "seat"), sa.Text())
    _table("profile_resets", ["fleet_id", *pair], pair | {"at": sa.Double()}, {})
    names = ", ".join(["fleet_id", *pair])
    op.execute(
        f"INSERT INTO profile_resets ({names}, at) "
        f"SELECT {names}, max(created_at) FROM recordings WHERE NOT teaches GROUP BY {names}"
    )


def _reshape_recordings() -> None:
    op.add_column("recordings", sa.Column("failed_at", sa.Double()))
    op.add_column("recordings", sa.Column("erased", JSON))
    _add("recordings", "learned_from", sa.Boolean(), sa.true())
    _add("recordings", "revision", sa.BigInteger(), "0")
    _add("recordings", "retained", sa.Text(), "all")
    op.execute("UPDATE recordings SET learned_from = false WHERE NOT scored")
    op.execute("UPDATE recordings SET retained = 'angles' WHERE landmarks_expired")
    op.execute("UPDATE recordings SET retained = 'results' WHERE expired")
    for last in ("started_at", "ended_at", "sha256"):
        op.drop_index(f"ix_recordings_fleet_id_driver_id_{last}", "recordings")
    op.execute("ALTER TABLE recordings RENAME COLUMN driver_id TO named_driver")
    for column in f"{RESULTS}, {UPLOAD}, heard_at, teaches, expired, landmarks_expired".split(", "):
        op.execute(f"ALTER TABLE recordings DROP COLUMN {column}")
    for columns in (("vehicle_id", "ended_at"), ("named_driver", "ended_at"), ("sha256",)):
        _index("recordings", "fleet_id", *columns)


def _table(name: str, key: list[str], required: Columns, optional: Columns) -> None:
    parents = [("fleet_id", "fleets.id", None), ("recording_id", "recordings.id", "CASCADE")]
    required = {"fleet_id": sa.Text(), **required}
    op.create_table(
        name,
        *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
        *(sa.Column(column, kind) for column, kind in optional.items()),
        sa.PrimaryKeyConstraint(*key, name=op.f(f"pk_{name}")),
        *(
            sa.ForeignKeyConstraint([column], [to], op.f(f"fk_{name}_{column}"), ondelete=deletion)
            for column, to, deletion in parents
            if column in required
        ),
    )


def _add(table: str, column: str, kind: TypeEngine[Any], default: Any) -> None:
    op.add_column(table, sa.Column(column, kind, nullable=False, server_default=default))


def _index(table: str, *columns: str) -> None:
    op.create_index(op.f("_".join(["ix", table, *columns])), table, list(columns))
