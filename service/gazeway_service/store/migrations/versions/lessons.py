"""A camera remembers its judged pictures, and an event that was wrong holds back its like."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.types import TypeEngine

revision = "lessons"
down_revision = "cameras"

_LOOKS: tuple[tuple[TypeEngine[Any], tuple[str, ...]], ...] = (
    (sa.Text(), ("fleet_id", "recording_id", "sender", "edition")),
    (sa.Double(), ("t", "created_at", "used_at")),
    (sa.Boolean(), ("surveyed", "accuses")),
    (sa.JSON(none_as_null=True), ("verdicts", "calm")),
    (sa.LargeBinary(), ("features",)),
)


def upgrade() -> None:
    op.add_column("events", sa.Column("traits", sa.JSON(none_as_null=True)))
    op.add_column("events", sa.Column("held_by", sa.Text()))
    op.add_column(
        "events", sa.Column("unlearned", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _index("events", "held_by", where="held_by IS NOT NULL")
    _index("events", "reviewed_at", where="review_reason = 'wrong'")
    op.create_table(
        "looks",
        *(sa.Column(name, kind, nullable=False) for kind, names in _LOOKS for name in names),
        sa.PrimaryKeyConstraint("recording_id", "t", name=op.f("pk_looks")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f("fk_looks_fleet_id")),
        sa.ForeignKeyConstraint(
            ["recording_id"], ["recordings.id"], op.f("fk_looks_recording_id"), ondelete="CASCADE"
        ),
    )
    _index("looks", "sender", "used_at")
    _index("looks", "created_at")


def _index(table: str, *columns: str, where: str | None = None) -> None:
    names, only = ("fleet_id", *columns), sa.text(where) if where else None
    name = op.f(f"ix_{table}_{'_'.join(names)}")
    op.create_index(name, table, names, sqlite_where=only, postgresql_where=only)
