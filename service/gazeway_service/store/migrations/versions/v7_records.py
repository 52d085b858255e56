"""The ranking's blocks, the history of reviews, drivers' links, and what erasure leaves behind."""

from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"

TEXT, TIME, WHOLE = sa.Text, sa.Double, sa.BigInteger
SUMS = "ranked moving observed burden triggered_moving triggered_observed triggered_burden"
# Each table of ids, and the columns that hold them.
_SHARED = "tallies", "events", "profiles", "profile_resets", "assignments"
HOLDERS = {
    "drivers": dict.fromkeys((*_SHARED, "deliveries"), "driver_id")
    | {"recordings": "named_driver"},
    "vehicles": dict.fromkeys((*_SHARED, "recordings", "keys"), "vehicle_id"),
}


def upgrade() -> None:
    _alter_tables()
    _add_tables()
    _rename_unusable_ids()
    op.execute(
        'INSERT INTO reviews (fleet_id, event_id, id, at, driver_id, status, note, "by") '
        "SELECT fleet_id, id, id, reviewed_at, driver_id, review, review_note, reviewed_by "
        "FROM events WHERE review IS NOT NULL"
    )
    op.execute("UPDATE fleets SET outdated_scores = true")  # which fills the blocks


def _alter_tables() -> None:
    op.drop_index("ix_drivers_fleet_id_sort_key_id", "drivers")
    op.drop_column("drivers", "sort_key")
    op.drop_column("drivers", "standing")
    for table, name, kind in (
        ("keys", "expires_at", TIME),
        ("keys", "last_used_at", TIME),
        ("drivers", "retired_at", TIME),
        ("vehicles", "retired_at", TIME),
        ("audit", "details", sa.JSON(none_as_null=True)),
        ("events", "review_statement", TEXT),
        ("recordings", "sent_by", TEXT),
    ):
        op.add_column(table, sa.Column(name, kind))
    op.add_column(
        "webhooks", sa.Column("paused", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _index("audit", "action", "created_at")
    _index("audit", "subject", "created_at")
    _index("tallies", "start")
    _index("events", "type", "at")
    _index("events", "review", "at")
    _index("recordings", "file_name")
    _index("recordings", "reference")
    listed = sa.text("sha256 != ''")
    for name in ("created_at", "ended_at"):
        _index("recordings", name, sqlite_where=listed, postgresql_where=listed)


def _add_tables() -> None:
    row = {"id": TEXT, "created_at": TIME}
    unique = sa.UniqueConstraint("digest", name=op.f("uq_links_digest"))
    _table("links", ["id"], row | {"driver_id": TEXT, "digest": TEXT, "expires_at": TIME}, unique)
    _index("links", "driver_id")
    _table("erasures", ["id"], {"id": TEXT, "digest": TEXT, "start": TIME, "end": TIME})
    _index("erasures", "digest", "end")
    _table("erased_events", ["id"], row | {"position": WHOLE})
    _index("erased_events", "position")
    place = {"length": WHOLE, "start": WHOLE, "driver_id": TEXT}
    sums = dict.fromkeys([*SUMS.split(), "unknown_speed", "lead_up"], TIME)
    _table("blocks", ["fleet_id", *place], place | sums, sqlite_with_rowid=False)
    _index("blocks", "driver_id", "length", "start")
    _table(
        "reviews",
        ["event_id", "id"],
        dict.fromkeys(("event_id", "id", "driver_id", "status", "by"), TEXT) | {"at": TIME},
        *(sa.Column(name, TEXT) for name in ("note", "statement", "undone_by")),
        sa.Column("undone_at", TIME),
        sa.ForeignKeyConstraint(
            ["event_id"], ["events.id"], op.f("fk_reviews_event_id"), ondelete="CASCADE"
        ),
    )
    _index("reviews", "driver_id")


def _rename_unusable_ids() -> None:
    """No path can name one with stray spaces now. Where `d1` is taken, `d1 ` becomes `d1 (2)`."""
    run = op.get_bind().execute
    for table, holders in HOLDERS.items():
        rows = run(sa.text(f"SELECT fleet_id, id FROM {table} ORDER BY id")).all()
        taken = {(fleet, name) for fleet, name in rows}
        for fleet, old in rows:
            bare = old.strip().strip("\u200b\ufeff").strip()
            usable = bare not in ("", ".", "..")
            if usable and bare == old:
                continue
            new, numbers = bare, count(2)
            while not usable or (fleet, new) in taken:
                new, usable = f"{bare[:120]} ({next(numbers)})".strip(), True
            taken.add((fleet, new))
            for holder, column in (holders | {table: "id"}).items():
                change = f"UPDATE {holder} SET {column} = :new WHERE {column} = :old"
                names = {"fleet": fleet, "old": old, "new": new}
                run(sa.text(f"{change} AND fleet_id = :fleet"), names)


def _table(name: str, key: list[str], required: dict[str, Any], *more: Any, **options: Any) -> None:
    op.create_table(
        name,
        *(
            sa.Column(c, kind, nullable=False)
            for c, kind in ({"fleet_id": TEXT} | required).items()
        ),
        sa.PrimaryKeyConstraint(*key, name=op.f(f"pk_{name}")),
        sa.ForeignKeyConstraint(["fleet_id"], ["fleets.id"], op.f(f"fk_{name}_fleet_id")),
        *more,
        **options,
    )


def _index(table: str, *columns: str, **options: Any) -> None:
    names = ["fleet_id", *columns]
    op.create_index(op.f(f"ix_{table}_{'_'.join(names)}"), table, names, **options)
