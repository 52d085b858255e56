"""A fleet's own settings, and its drivers and vehicles, which exist from first use."""

import time
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import ColumnElement, or_, select, update
from sqlalchemy.orm import Session

from gazeway_models.attention.policy import Policy
from gazeway_models.dating import TimeZoneName
from gazeway_models.errors import ConflictError, InputError
from gazeway_models.observation import Seat
from gazeway_models.zones.sets import FULL, ZoneSet
from gazeway_service.store.tables import Driver, Fleet, Recording, Vehicle


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    evidence: Literal["off", "still", "clip"] = "still"
    """What is kept of the video for each event. Both `still` and `clip` keep near misses too."""
    evidence_days: float = Field(default=30, gt=0, le=3650)
    video_days: float = Field(default=0, ge=0, le=3650)
    """From its upload. With 0, video is deleted as soon as it has been analysed."""
    observation_days: float = Field(default=90, gt=0, le=3650)
    """After this a recording keeps its results, but has no frames and cannot be rescored."""
    landmark_days: float = Field(default=30, gt=0, le=3650)
    """For the face landmarks among the forest backend's observations."""
    event_days: float | None = Field(default=None, gt=0, le=3650)
    """Then a recording goes with its events and its part of every score. Null keeps them."""
    positions: bool = False
    """Keep where each event happened. No other position is ever kept."""
    seat: Seat = "left"
    """The driver's, in each vehicle that has none of its own."""
    spot_check_share: float = Field(default=0.02, ge=0, le=1)
    """Of refuted alarms and of recordings with a near miss, the share that goes to review."""
    min_ranked_seconds: float = Field(default=300, ge=1, le=7 * 86400)
    """A driver observed for less is flagged instead of ranked."""
    min_ranked_coverage: float = Field(default=0.7, ge=0, le=1)
    time_zone: TimeZoneName = "UTC"
    """An IANA name. A bare date is read in it, days begin in it, and exports are written in it."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


@dataclass(frozen=True)
class Rules:
    policy: Policy
    zones: ZoneSet
    options: Options


def rules_of(session: Session, fleet_id: str) -> Rules:
    fleet = session.get_one(Fleet, fleet_id)
    zones = ZoneSet.model_validate(fleet.zones) if fleet.zones else FULL
    return Rules(Policy.model_validate(fleet.policy), zones, Options.model_validate(fleet.options))


def zone_of(session: Session, fleet_id: str, vehicle_id: str) -> ZoneInfo | None:
    """That of a vehicle's clocks: its own, or else the fleet's. None while neither is chosen."""
    own = session.scalar(select(Vehicle.time_zone).filter_by(fleet_id=fleet_id, id=vehicle_id))
    name = own or session.get_one(Fleet, fleet_id).options.get("time_zone")
    return ZoneInfo(name) if name else None


def options_of(session: Session, fleet_id: str) -> Options:
    return Options.model_validate(session.get_one(Fleet, fleet_id).options)


def trimmed(text: str) -> str:
    """Without the spaces around it, or the invisible ones that come along with a paste."""
    return text.strip().strip("\N{ZERO WIDTH SPACE}\N{BYTE ORDER MARK}").strip()


def check_id(name: str) -> str:
    """Browsers and proxies resolve dots, and a slash ends the id's part of a path."""
    if name in ("", ".", "..") or "/" in name or name != trimmed(name):
        raise InputError(f"{name[:60]!r} cannot be an id, since no URL's path could name it.")
    return name


def driver(session: Session, fleet_id: str, driver_id: str) -> Driver:
    row = session.get(Driver, (fleet_id, driver_id))
    if row is None:
        session.add(row := Driver(fleet_id=fleet_id, id=check_id(driver_id)))
        name_driver(row, None)
        session.flush()
    return row


def add_missing(
    session: Session, fleet_id: str, driver_ids: Set[str], vehicle_ids: Set[str] = frozenset()
) -> None:
    """For real data, which must not be removed along with the demo."""
    for names in in_batches(driver_ids):
        query = select(Driver.id, Driver.synthetic).filter_by(fleet_id=fleet_id)
        known = dict(session.execute(query.where(Driver.id.in_(names))).all())
        if demo := next(filter(known.get, known), None):
            raise ConflictError(f"`{demo}` is a demo driver; use another id, or remove the demo.")
        for name in set(names) - set(known):
            session.add(row := Driver(fleet_id=fleet_id, id=check_id(name)))
            name_driver(row, None)
    for names in in_batches(vehicle_ids):
        query = select(Vehicle.id, Vehicle.synthetic).filter_by(fleet_id=fleet_id)
        known = dict(session.execute(query.where(Vehicle.id.in_(names))).all())
        if demo := next(filter(known.get, known), None):
            raise ConflictError(f"`{demo}` is a demo vehicle; use another id, or remove the demo.")
        missing = set(names) - set(known)
        seat = options_of(session, fleet_id).seat if missing else None
        session.add_all(
            Vehicle(fleet_id=fleet_id, id=check_id(name), seat=seat) for name in missing
        )
    session.flush()


def demo_ids(
    session: Session, fleet_id: str, table: type[Driver] | type[Vehicle], among: Set[str]
) -> set[str]:
    query = select(table.id).filter_by(fleet_id=fleet_id, synthetic=True)
    batches = (session.scalars(query.where(table.id.in_(names))) for names in in_batches(among))
    return {name for batch in batches for name in batch}


def in_batches(names: Set[str]) -> Iterator[list[str]]:
    """For `IN`, whose length databases limit. An empty name stands for none, and is left out."""
    ordered = sorted(filter(None, names))
    return (ordered[at : at + 500] for at in range(0, len(ordered), 500))


def name_driver(row: Driver, name: str | None) -> None:
    row.name, row.search_text = name, f"{row.id}\n{name or ''}".casefold()


def names_of(
    session: Session, fleet_id: str, driver_ids: Iterable[str], *conditions: ColumnElement[bool]
) -> dict[str, str | None]:
    query = select(Driver.id, Driver.name).filter_by(fleet_id=fleet_id).where(*conditions)
    return {
        driver_id: name
        for batch in in_batches(set(driver_ids))
        for driver_id, name in session.execute(query.where(Driver.id.in_(batch)))
    }


def retire(row: Driver | Vehicle, retired: bool) -> None:
    row.retired_at = (row.retired_at or time.time()) if retired else None


def retired_is(table: type[Driver | Vehicle], wanted: Iterable[bool] | None) -> ColumnElement[bool]:
    at = table.retired_at
    return or_(*(at.is_not(None) if retired else at.is_(None) for retired in wanted or [False]))


def end_retirement(session: Session, recording: Recording, driver_ids: Iterable[str]) -> None:
    """Of those who drive again, since a list that left them out would hide a danger."""
    for table, ids in ((Driver, list(driver_ids)), (Vehicle, [recording.vehicle_id])):
        theirs = update(table).filter_by(fleet_id=recording.fleet_id).where(table.id.in_(ids))
        session.execute(
            theirs.where(table.retired_at < recording.started_at).values(retired_at=None)
        )


def vehicle(session: Session, fleet_id: str, vehicle_id: str) -> Vehicle:
    if not session.get(Vehicle, (fleet_id, vehicle_id)):
        add_missing(session, fleet_id, set(), {vehicle_id})
    return session.get_one(Vehicle, (fleet_id, vehicle_id))


def configure(row: Vehicle, **settings: object) -> None:
    """A setting of None stays as it is."""
    for name, value in settings.items():
        if value is not None:
            setattr(row, name, value)
    row.configured, row.seat_given = True, row.seat_given or bool(settings.get("seat"))
