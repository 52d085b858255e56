"""Vehicles' speeds, where a recording came from, and its yawns."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("recordings", sa.Column("file_name", sa.Text()))
    op.add_column("recordings", sa.Column("reference", sa.Text()))
    op.add_column("results", sa.Column("yawns", sa.LargeBinary()))
