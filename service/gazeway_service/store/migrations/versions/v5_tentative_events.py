"""Tentative events, the score's interval, the second look, and stills of near misses."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    _add_flag("events", "tentative", False)
    _add_flag("events", "announced", True)
    _add_flag("uploads", "looked_again", False)
    _add_flag("fleets", "outdated_scores", False)
    op.execute("UPDATE fleets SET outdated_scores = true")
    op.add_column("results", sa.Column("score_interval", sa.JSON(none_as_null=True)))
    op.add_column("evidence", sa.Column("t", sa.Double()))
    op.create_table(
        "stills",
        sa.Column("fleet_id", sa.Text(), nullable=False),
        sa.Column("recording_id", sa.Text(), nullable=False),
        sa.Column("t", sa.Double(), nullable=False),
        sa.Column("zone", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("recording_id", "t", name=op.f("pk_stills")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_stills_fleet_id")),
        sa.ForeignKeyConstraint(
            ["recording_id"], ["recordings.id"], op.f("fk_stills_recording_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_stills_fleet_id_created_at"), "stills", ["fleet_id", "created_at"])
    _settle_policies()


def _settle_policies() -> None:
    """Sleep shorter than a closure is now refused. Lengthening it changes no event."""
    fleets = sa.table("fleets", sa.column("id"), sa.column("policy", sa.JSON()))
    for fleet_id, policy in op.get_bind().execute(sa.select(fleets)).all():
        if (closure := policy.get("closure_seconds", 1)) > policy.get("sleep_seconds", 3):
            settled = policy | {"sleep_seconds": closure}
            op.execute(fleets.update().where(fleets.c.id == fleet_id).values(policy=settled))


def _add_flag(table: str, name: str, so_far: bool) -> None:
    default = sa.true() if so_far else sa.false()
    op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=default))
