"""What a vehicle's camera is learned from, where it sends only short clips."""

from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from gazeway_models.observation import Seat
from gazeway_service.store.tables.base import Base, Json, OfFleet, of_recording


class ShortTrip(OfFleet, Base):
    """It belongs to the trip's first recording, and goes with that."""

    __tablename__ = "short_trips"
    __table_args__ = (Index(None, "fleet_id", "vehicle_id", "start"),)

    recording_id: Mapped[str] = of_recording(primary_key=True)
    vehicle_id: Mapped[str]
    estimator: Mapped[str]
    seat: Mapped[Seat]
    mirrored: Mapped[bool]
    start: Mapped[float]
    end: Mapped[float]
    sha256: Mapped[str]  # orders two that start together
    rests: Mapped[Json]
    road: Mapped[list[Any] | None]  # that it is judged with, by the trips around it
