"""What each source said of a clip's time, withheld time, named states, and answers to drivers."""

from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

from gazeway_models.files.clip_names import time_in_name

revision = "10"
down_revision = "9"

_JSON = sa.JSON(none_as_null=True)
_ADDED: dict[str, dict[str, Any]] = {
    "recordings": {
        "claims": _JSON,
        "time_zone": sa.Text(),
        "doubt": sa.Text(),
        "withheld": _JSON,
        "withheld_at": sa.Double(),
        "import_terms": _JSON,
    },
    "vehicles": {"gps_time": sa.Text()},
    "events": {"file_sha256": sa.Text(), "review_answer": sa.Text()},
    "reviews": {"answer": sa.Text()},
}
_SUMS = (
    *("ranked", "moving", "observed", "burden", "unknown_speed", "lead_up"),
    *("triggered_moving", "triggered_observed", "triggered_burden"),
)


def upgrade() -> None:
    for table, columns in _ADDED.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    op.create_index(op.f("ix_recordings_withheld_at"), "recordings", ["withheld_at"])
    orphan = sa.text("file_sha256 IS NOT NULL")
    op.create_index(
        op.f("ix_events_fleet_id_file_sha256"),
        "events",
        ["fleet_id", "file_sha256"],
        sqlite_where=orphan,
        postgresql_where=orphan,
    )
    op.execute(
        "UPDATE recordings SET import_terms = "
        "(SELECT request FROM uploads WHERE recording_id = recordings.id) WHERE source = 'upload'"
    )
    op.execute(
        "UPDATE uploads SET request = NULL "
        "WHERE recording_id IN (SELECT id FROM recordings WHERE source = 'upload')"
    )
    _name_states()
    _recover_claims()
    op.execute("DELETE FROM blocks WHERE length NOT IN (300, 3600, 86400)")
    op.execute("UPDATE blocks SET " + ", ".join(f"{name} = {name} / 1e6" for name in _SUMS))


def _name_states() -> None:
    op.drop_index("ix_recordings_status", "recordings")
    op.execute("ALTER TABLE recordings RENAME COLUMN status TO state")
    looked = "(SELECT looked_again FROM uploads WHERE recording_id = recordings.id)"
    op.execute(
        f"""UPDATE recordings SET state = CASE
            WHEN error IS NOT NULL THEN 'failing'
            WHEN scored THEN 'scored'
            WHEN observed AND {looked} THEN 'checked'
            WHEN observed THEN 'observed'
            WHEN {looked} THEN 'checking'
            ELSE 'watching' END
        WHERE state = 'processing'"""
    )
    op.create_index(op.f("ix_recordings_state"), "recordings", ["state"])
    op.execute("ALTER TABLE recordings DROP COLUMN observed")
    op.execute("ALTER TABLE recordings DROP COLUMN scored")
    op.execute("ALTER TABLE uploads DROP COLUMN looked_again")


def _recover_claims() -> None:
    """A clip follows its vehicle's zone from now on if its name, read in that zone, dated it."""
    bind = op.get_bind()
    fleets = sa.table("fleets", sa.column("id"), sa.column("options", _JSON))
    usual = {name: options.get("time_zone") for name, options in bind.execute(sa.select(fleets))}
    found = sa.text(
        "SELECT r.id, r.fleet_id, r.started_at, r.dated_by, r.unzoned, r.file_name, v.time_zone "
        "FROM recordings r LEFT JOIN vehicles v ON v.fleet_id = r.fleet_id AND v.id = r.vehicle_id "
        "WHERE r.dated_by IS NOT NULL"
    )
    changes = []
    for row in bind.execute(found).all():
        zone, named = row.time_zone or usual[row.fleet_id], time_in_name(row.file_name or "")
        claims: dict[str, object] = {"tag": {"reading": row.started_at, "is_utc": not row.unzoned}}
        applied = None
        if row.dated_by == "gps":
            claims = {"gps": row.started_at}
        elif zone and named and named.moments(ZoneInfo(zone)) == (row.started_at,) * 2:
            claims, applied = {"name": vars(named)}, None if named.is_utc else zone
        changes.append({"row": row.id, "claims": claims, "time_zone": applied})
    recordings = sa.table(
        "recordings", sa.column("id"), sa.column("claims", _JSON), sa.column("time_zone")
    )
    if changes:
        bind.execute(recordings.update().where(recordings.c.id == sa.bindparam("row")), changes)
