"""Cameras' alarms, a fleet's usual seat, reasons for verdicts, and spot checks."""

import sqlalchemy as sa
from alembic import op

revision = "verdicts"
down_revision = "bookings"

_TEXTS = {
    "events": (
        "found_type",
        "added_by",
        "review_reason",
        "review_type",
        "assignment_id",
        "reference",
    ),
    "reviews": ("reason", "type"),
    "recordings": ("alarm",),
    "results": ("alarm_verdict", "alarm_reason"),
}
_FLAGS = {
    "events": ("doubted",),
    "recordings": ("seat_given", "misread"),
    "vehicles": ("seat_given",),
    "fleets": ("sends_alarms",),
}


def upgrade() -> None:
    for table, names in _TEXTS.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.Text()))
    for table, names in _FLAGS.items():
        for name in names:
            op.add_column(
                table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
            )
    names = "fleet_id", "alarm", "ended_at"
    op.create_index(op.f(f"ix_recordings_{'_'.join(names)}"), "recordings", names)
    for name in ("watched_until", "moving_share"):
        op.add_column("assignments", sa.Column(name, sa.Double()))
    op.create_index(
        op.f("ix_assignments_fleet_id_watched_until"), "assignments", ["fleet_id", "watched_until"]
    )
    op.execute(
        """UPDATE events SET assignment_id = a.id, reference = a.reference FROM assignments AS a
        WHERE a.fleet_id = events.fleet_id AND a.driver_id = events.driver_id
        AND a.vehicle_id = events.vehicle_id AND a.start <= events.at AND events.at < a."end" """
    )
    op.execute(
        "UPDATE fleets SET outdated_scores = true, sends_alarms = true "
        "WHERE id IN (SELECT fleet_id FROM recordings WHERE triggered)"
    )
    # `left` was also what a vehicle got when nobody said anything.
    for table in ("recordings", "vehicles"):
        op.execute(f"UPDATE {table} SET seat_given = true WHERE seat = 'right'")
    op.execute("UPDATE events SET doubted = true WHERE tentative")
    confirmed = "tentative AND review IN ('confirmed', 'coached')"
    op.execute(
        "UPDATE fleets SET outdated_scores = true "
        f"WHERE id IN (SELECT fleet_id FROM events WHERE {confirmed})"
    )
    op.execute(f"UPDATE events SET tentative = false WHERE {confirmed}")
    op.create_table(
        "spot_checks",
        *(
            sa.Column(n, sa.Text(), nullable=False)
            for n in ("id", "fleet_id", "recording_id", "kind")
        ),
        *(sa.Column(name, sa.Text()) for name in ("outcome", "checked_by")),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("t", sa.Double()),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_spot_checks")),
        sa.UniqueConstraint("recording_id", name=op.f("uq_spot_checks_recording_id")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_spot_checks_fleet_id")),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["recordings.id"],
            op.f("fk_spot_checks_recording_id"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(
        op.f("ix_spot_checks_fleet_id_created_at"), "spot_checks", ["fleet_id", "created_at"]
    )
