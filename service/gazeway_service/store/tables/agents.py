"""The agents in a fleet's vehicles, as each last reported."""

import time

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gazeway_service.store.tables.base import Base, Json


class Agent(Base):
    __tablename__ = "agents"

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True)
    vehicle_id: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[float] = mapped_column(default=time.time)
    heard_at: Mapped[float]
    status: Mapped[str]
    since: Mapped[float]  # when that status began
    health: Mapped[Json]
