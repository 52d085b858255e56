"""Notices a new id that differs from a known one only by letter case, spaces or dashes."""

from collections import defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import SimilarIds
from gazeway_service.store import fleets, reach
from gazeway_service.store.slips import folded
from gazeway_service.store.tables import Assignment, Driver, Key, Vehicle

MOST_ASKED = 50


class Spellings:
    """Of drivers or of vehicles. `B-AB 12` and `BA-B 12` are two cars, so only the caller can tell.

    An id that the key may not see counts as new, since naming it would give it away.
    """

    def __init__(
        self, session: Session, key: Key, table: type[Driver | Vehicle], similar: SimilarIds | None
    ) -> None:
        self._kind, self._similar = table.__name__.lower(), similar
        query = select(table.id).filter_by(fleet_id=key.fleet_id).where(reach.visible(key, table))
        self.known = set(session.scalars(query))
        if table is Driver and (key.vehicle_id or key.groups):
            assigned = select(Assignment.driver_id).filter_by(fleet_id=key.fleet_id).distinct()
            self.known |= set(session.scalars(assigned.where(reach.visible(key, Assignment))))
        self._ids = {name: name for name in self.known}
        self._alike: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self.known):
            self._alike[folded(name)].append(name)
        self.matched: dict[str, str] = {}  # each other spelling, and the id that it was taken for
        self.doubts: list[dict[str, object]] = []

    def id_of(self, written: str) -> str:
        if written not in self._ids:
            name = fleets.check_id(fleets.trimmed(written))
            alike = self._alike[folded(name)]
            if not alike:
                alike.append(name)  # the file itself may spell it in two ways
            elif name not in alike and self._similar != "different":
                if self._similar == "same" and len(alike) == 1:
                    self.matched[written] = name = alike[0]
                else:
                    self.doubts.append({"kind": self._kind, "id": name, "like": alike[:10]})
            self._ids[written] = name
        return self._ids[written]


def ask_about(*spellings: Spellings) -> None:
    if doubts := [doubt for each in spellings for doubt in each.doubts][:MOST_ASKED]:
        first = doubts[0]
        assert isinstance(first["like"], list)
        alike = " and ".join(f"`{name}`" for name in first["like"])
        advice = (
            "add `?similar_ids=same` to take such ids for one, or `?similar_ids=different`"
            if len(first["like"]) == 1
            else "write it as one of those, or add `?similar_ids=different`"
        )
        raise InputError(
            f"The new {first['kind']} `{first['id']}` differs from {alike} only by letter case, "
            f"spaces or dashes: {advice}.",
            question="similar_ids",
            similar_ids=doubts,
        )
