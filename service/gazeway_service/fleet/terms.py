"""What an assignment says, apart from its row, and which ones overlap."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, ClassVar, Self

from gazeway_service.schemas import wall_time
from gazeway_service.store.tables import FOREVER, Assignment

_STORED = "driver_id", "vehicle_id", "start", "end", "reference", "written_start"


@dataclass(frozen=True, slots=True)
class Terms:
    driver_id: str
    vehicle_id: str
    start: float
    end: float  # FOREVER while it lasts
    reference: str | None
    written_start: str | None = field(default=None, compare=False)
    id: str | None = field(default=None, compare=False)  # of one that is stored
    line: int | None = field(default=None, compare=False)  # of one that a file lists

    COLUMNS: ClassVar[list[Any]] = [getattr(Assignment, name) for name in (*_STORED, "id")]

    @classmethod
    def of(cls, row: Assignment) -> Self:
        return cls(*(getattr(row, column.key) for column in cls.COLUMNS))

    @property
    def names(self) -> tuple[str, str]:
        return self.driver_id, self.vehicle_id

    @property
    def is_empty(self) -> bool:
        return self.end <= self.start

    def shared_seconds(self, start: float, end: float) -> float:
        return max(0, min(self.end, end) - max(self.start, start))

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _STORED}

    def shown(self) -> dict[str, Any]:
        end = wall_time(self.end) if self.end < FOREVER else None
        names = {"driver_id": self.driver_id, "vehicle_id": self.vehicle_id}
        return {**names, "from": wall_time(self.start), "to": end, "reference": self.reference}


class Rota:
    """Stored assignments by driver and by vehicle. No two of either overlap, so they bisect."""

    def __init__(self, stored: Iterable[Terms]) -> None:
        self._turns: dict[tuple[str, str], list[Terms]] = defaultdict(list)
        for terms in sorted((t for t in stored if not t.is_empty), key=attrgetter("end")):
            self._turns["driver", terms.driver_id].append(terms)
            self._turns["vehicle", terms.vehicle_id].append(terms)

    def overlapping(self, terms: Terms) -> Iterator[Terms]:
        """Those of its vehicle, and then those of its driver in another."""
        for owner in (("vehicle", terms.vehicle_id), ("driver", terms.driver_id)):
            turns = self._turns.get(owner, [])
            at = bisect_right(turns, terms.start, key=attrgetter("end"))
            while at < len(turns) and turns[at].start < terms.end:
                if owner[0] == "vehicle" or turns[at].vehicle_id != terms.vehicle_id:
                    yield turns[at]
                at += 1
