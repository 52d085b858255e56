"""Talks with drivers, and the demo's vehicles."""

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    texts = "id", "fleet_id", "driver_id", "by", "note"
    op.create_table(
        "coachings",
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        *(sa.Column(n, sa.JSON(none_as_null=True), nullable=False) for n in ("event_ids", "types")),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_coachings")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_coachings_fleet_id")),
    )
    names = ["fleet_id", "driver_id", "created_at"]
    op.create_index(op.f(f"ix_coachings_{'_'.join(names)}"), "coachings", names)
    op.add_column(
        "vehicles", sa.Column("synthetic", sa.Boolean(), nullable=False, server_default=sa.false())
    )
