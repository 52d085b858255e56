"""Vehicles' speeds, where a recording came from, and its yawns."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("recordings", sa.Column("file_name", sa.Text()))
    op.add_column("recordings", sa.Column("reference", sa.Text()))
    op.add_column("results", sa.Column("yawns", sa.LargeBinary()))
    op.add_column("recordings", sa.Column("dated_by", sa.Text()))
    op.add_column(
        "recordings", sa.Column("unzoned", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("recordings", sa.Column("gps", sa.JSON(none_as_null=True)))
    op.add_column("vehicles", sa.Column("time_zone", sa.Text()))
    op.add_column("events", sa.Column("latitude", sa.Double()))
    op.add_column("events", sa.Column("longitude", sa.Double()))
    op.create_table(
        "vehicle_speeds",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("fleet_id", sa.Text(), nullable=False),
        sa.Column("vehicle_id", sa.Text(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_vehicle_speeds")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_vehicle_speeds_fleet_id")),
    )
    for columns in (["fleet_id", "vehicle_id", "start"], ["created_at"]):
        op.create_index(op.f(f"ix_vehicle_speeds_{'_'.join(columns)}"), "vehicle_speeds", columns)
    _mark_unknown_motion()


def _mark_unknown_motion() -> None:
    """A recording that came with any speed is taken to have had one throughout."""
    op.add_column(
        "tallies", sa.Column("unknown_speed", sa.Double(), nullable=False, server_default="0")
    )
    op.add_column(
        "results",
        sa.Column("unknown_motion", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    without = "recording_id IN (SELECT id FROM recordings WHERE speeds IS NULL)"
    op.execute(f"UPDATE tallies SET unknown_speed = observed WHERE {without}")
    op.execute(f"UPDATE results SET unknown_motion = true WHERE score IS NOT NULL AND {without}")
