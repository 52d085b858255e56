"""The agents in vehicles, and their health."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.create_table(
        "agents",
        sa.Column("fleet_id", sa.Text(), nullable=False),
        sa.Column("vehicle_id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("heard_at", sa.Double(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("health", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("fleet_id", "vehicle_id", name=op.f("pk_agents")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_agents_fleet_id")),
    )
