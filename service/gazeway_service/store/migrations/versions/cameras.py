"""A vehicle learns its camera from its short trips, and its side from the belt."""

import sqlalchemy as sa
from alembic import op

revision = "cameras"
down_revision = "sign_in"

_TEXTS = "fleet_id", "recording_id", "vehicle_id", "estimator", "seat", "sha256"


def upgrade() -> None:
    for table in ("recordings", "vehicles"):
        op.add_column(table, sa.Column("belt_side", sa.Text()))
    op.create_table(
        "short_trips",
        *(sa.Column(name, sa.Text(), nullable=False) for name in _TEXTS),
        sa.Column("mirrored", sa.Boolean(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("rests", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("road", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("recording_id", name=op.f("pk_short_trips")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_short_trips_fleet_id")),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["recordings.id"],
            op.f("fk_short_trips_recording_id"),
            ondelete="CASCADE",
        ),
    )
    names = "fleet_id", "vehicle_id", "start"
    op.create_index(op.f(f"ix_short_trips_{'_'.join(names)}"), "short_trips", names)
