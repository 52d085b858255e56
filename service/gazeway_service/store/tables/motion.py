"""What telematics says of a vehicle's motion, whether or not there is video of that time."""

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from gazeway_service.store.tables.base import Base, WithId


class VehicleSpeeds(WithId, Base):
    """At most an hour of one export. Where two know the speed, the newer counts."""

    __tablename__ = "vehicle_speeds"
    __table_args__ = (Index(None, "fleet_id", "vehicle_id", "start"), Index(None, "created_at"))

    vehicle_id: Mapped[str]
    start: Mapped[float]
    end: Mapped[float]
    points: Mapped[int]
    sha256: Mapped[str]  # of the export
    content: Mapped[bytes] = mapped_column(deferred=True)
