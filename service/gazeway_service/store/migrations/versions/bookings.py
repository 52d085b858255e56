"""What is remembered of an import's header, and each booking's start as its export wrote it."""

import sqlalchemy as sa
from alembic import op

revision = "bookings"
down_revision = "unsettled"


def upgrade() -> None:
    key = "fleet_id", "holder", "header"
    op.create_table(
        "conventions",
        *(sa.Column(name, sa.Text, nullable=False) for name in key),
        sa.Column("body", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint(*key, name=op.f("pk_conventions")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_conventions_fleet_id")),
    )
    op.add_column("assignments", sa.Column("written_start", sa.Text))
    names = ["fleet_id", "written_start"]
    op.create_index(op.f(f"ix_assignments_{'_'.join(names)}"), "assignments", names)
