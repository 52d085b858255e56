"""The order of jobs."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("lane", sa.BigInteger(), nullable=False, server_default="2"))
    op.add_column("jobs", sa.Column("turn", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("jobs", sa.Column("sender", sa.Text()))
    op.execute("UPDATE jobs SET state = 'ready' WHERE state = 'held'")
    order = ["fleet_id", "estimator", "lane", "turn", "created_at", "position"]
    op.create_index("ix_jobs_order", "jobs", order)
    op.create_index("ix_jobs_sender", "jobs", ["fleet_id", "sender", "lane", "turn"])
    op.drop_index("ix_jobs_state", "jobs")
    sent = sa.text("state = 'sent'")
    op.create_index("ix_jobs_sent", "jobs", ["estimator"], sqlite_where=sent, postgresql_where=sent)
