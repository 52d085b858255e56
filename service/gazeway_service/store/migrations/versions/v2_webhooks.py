"""Webhooks can be disabled, paused and rotated, and their messages replayed."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    # Columns are only added. Rebuilding `webhooks` in SQLite would cascade to its messages.
    for column in (
        sa.Column("old_secrets", sa.JSON(none_as_null=True), nullable=False, server_default="[]"),
        sa.Column("paused_until", sa.Double(), nullable=False, server_default="0"),
        sa.Column("failing_since", sa.Double(), nullable=True),
        sa.Column("disabled_at", sa.Double(), nullable=True),
        sa.Column("disabled_reason", sa.Text(), nullable=True),
    ):
        op.add_column("webhooks", column)
    op.add_column(
        "deliveries", sa.Column("failures", sa.BigInteger(), nullable=False, server_default="0")
    )
    op.execute(
        "UPDATE deliveries SET failures = json_array_length(attempts) WHERE status = 'pending'"
    )
