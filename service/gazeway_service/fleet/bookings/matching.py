"""Finds the stored assignment that each row of an export is about. The surest signs go first."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import References
from gazeway_service.fleet.terms import Rota, Terms

# Seconds from one leg of a rental to the next, when the car or the driver is changed.
HANDOVER = 1800.0
WIDEST_ZONE_ERROR = 14 * 3600.0  # a local time that was read as UTC
MOST_CANDIDATES = 50  # a row that overlaps more is none of them, moved
_LABEL = re.compile(r"\D*(\s\d\d?)?")  # `Night shift` and `Route 7` come back every day
_LONG_NUMBER = re.compile(r"(\D*\d){4}")  # two depots can each have a job 12

Fits = Callable[[Terms, Terms], bool]


def is_own_number(reference: str | None, references: References | None) -> bool:
    """Whether it names one booking for good, and so still finds it at another time."""
    if reference is None or references == "reused":
        return False
    return references == "unique" or not _LABEL.fullmatch(reference)


def match(
    booked: Sequence[Terms],
    cancelled: Sequence[Terms],
    stored: Sequence[Terms],
    references: References | None,
) -> dict[int | None, Terms]:
    """By line. A cancelled row's ids may be empty, and its period too."""
    pairs, rota = _Pairs(stored), Rota(stored)
    in_file, in_store = (Counter(t.reference for t in side) for side in (booked, stored))

    def own_number(terms: Terms) -> str | None:
        once = in_file[terms.reference] <= 1 and in_store[terms.reference] == 1
        return terms.reference if once and is_own_number(terms.reference, references) else None

    pairs.by_key(booked, own_number, _is_changed_booking)
    if references is None:
        _doubt_moves(booked, pairs.found)
    # The same clock time in another zone goes before the same moment, which may be the next one's.
    pairs.by_key(booked, lambda t: t.written_start and (t.names, t.written_start), _may_be_one)
    pairs.by_key(booked, lambda t: (t.names, t.start), lambda _, __: True)
    pairs.among(booked, rota.overlapping, _is_moved_a_little)

    pairs.by_key(cancelled, own_number, lambda a, b: _calls_off(a, b) and not _is_next_leg(a, b))
    pairs.by_key(
        cancelled, lambda t: t.written_start and (t.driver_id, t.written_start), _calls_off
    )
    pairs.by_key(cancelled, lambda t: (t.driver_id, t.start), _calls_off)
    pairs.among(cancelled, rota.overlapping, _calls_off_by_overlap)
    return pairs.found


class _Pairs:
    """A row takes a stored assignment only if no other fits, and none is taken twice."""

    def __init__(self, stored: Sequence[Terms]) -> None:
        self._stored, self._taken = stored, set[str | None]()
        self.found: dict[int | None, Terms] = {}

    def by_key(self, rows: Sequence[Terms], key: Callable[[Terms], Hashable], fits: Fits) -> None:
        groups = defaultdict(list)
        for terms in self._stored if rows else ():
            if terms.id not in self._taken and (value := key(terms)):
                groups[value].append(terms)
        self.among(rows, lambda row: groups.get(key(row), ()), fits)

    def among(
        self, rows: Sequence[Terms], candidates: Callable[[Terms], Iterable[Terms]], fits: Fits
    ) -> None:
        for row in rows:
            if row.line not in self.found:
                near = islice(candidates(row), MOST_CANDIDATES)
                fitting = [t for t in near if t.id not in self._taken and fits(row, t)]
                if len(fitting) == 1:
                    self.found[row.line] = fitting[0]
                    self._taken.add(fitting[0].id)


def _is_changed_booking(row: Terms, stored: Terms) -> bool:
    if row.driver_id == stored.driver_id or row.vehicle_id == stored.vehicle_id:
        return not _is_next_leg(row, stored)
    overlaps = row.shared_seconds(stored.start, stored.end) > 0
    return overlaps and bool(_LONG_NUMBER.match(row.reference or ""))


def _is_next_leg(row: Terms, stored: Terms) -> bool:
    changed = row.vehicle_id and row.names != stored.names
    return bool(changed) and 0 <= row.start - stored.end <= HANDOVER


def _may_be_one(row: Terms, stored: Terms) -> bool:
    return row.reference == stored.reference or None in (row.reference, stored.reference)


def _has_same_reference(row: Terms, stored: Terms) -> bool:
    return row.reference is not None and row.reference == stored.reference


def _mostly_overlap(row: Terms, stored: Terms) -> bool:
    """A single trip must not take the place of the shift that it lies in."""
    longer = max(row.end - row.start, stored.end - stored.start)
    return row.shared_seconds(stored.start, stored.end) >= longer / 2


def _is_moved_a_little(row: Terms, stored: Terms) -> bool:
    if _has_same_reference(row, stored):
        return True
    return row.names == stored.names and _may_be_one(row, stored) and _mostly_overlap(row, stored)


def _calls_off(row: Terms, stored: Terms) -> bool:
    """A trip that one driver called off may have been driven by another."""
    same_vehicle = row.vehicle_id in ("", stored.vehicle_id)
    if row.driver_id != stored.driver_id:
        return not row.driver_id and same_vehicle and _has_same_reference(row, stored)
    return _has_same_reference(row, stored) or (same_vehicle and _may_be_one(row, stored))


def _calls_off_by_overlap(row: Terms, stored: Terms) -> bool:
    close = _has_same_reference(row, stored) or _mostly_overlap(row, stored)
    return close and _calls_off(row, stored)


def _doubt_moves(booked: Sequence[Terms], found: dict[int | None, Terms]) -> None:
    """Where each day's jobs are numbered from 1, today's file would take yesterday's away."""
    first = min((row.start for row in booked), default=0) - WIDEST_ZONE_ERROR
    last = max((row.start for row in booked), default=0) + WIDEST_ZONE_ERROR
    far = [terms for terms in found.values() if not first <= terms.start <= last]
    if len(far) >= 3 and len(far) > len(booked) / 2:
        raise InputError(
            f"{len(far):,} rows have the reference of a booking on another day, such as "
            f"`{far[0].reference}`: add `?references=unique` if those bookings have moved, or "
            "`?references=reused` if these are new ones.",
            question="references",
        )
