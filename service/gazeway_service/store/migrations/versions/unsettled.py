"""Recordings whose time or driver is not settled can be listed."""

import sqlalchemy as sa
from alembic import op

revision = "unsettled"
down_revision = "10"

_SUSPECT = sa.text(
    "(may_clash OR doubt IS NOT NULL OR withheld_at IS NOT NULL OR NOT dated AND named_driver = '')"
)


def upgrade() -> None:
    op.add_column(
        "recordings",
        sa.Column("may_clash", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_index(
        "ix_recordings_suspect",
        "recordings",
        ["fleet_id", "ended_at"],
        sqlite_where=_SUSPECT,
        postgresql_where=_SUSPECT,
    )
