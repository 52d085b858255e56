"""What all tables share."""

import time
import uuid
from typing import Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
    Double,
    ForeignKey,
    MetaData,
    SQLColumnExpression,
    Text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from gazeway_models.attention.events import EventType, Severity
from gazeway_models.observation import Seat
from gazeway_models.zones.profile import Calibration
from gazeway_service.schemas import Status
from gazeway_workers.settings import Backend

NO_VEHICLE = ""
NOBODY = ""  # as a driver's id
Retained = Literal["all", "angles", "results"]
Json = dict[str, Any]
_TEXT: tuple[object, ...] = (str, Retained, Seat, Backend, Status, Calibration, EventType, Severity)
_JSON: tuple[object, ...] = (Json, list[Any], list[str])


def unindexed(column: SQLColumnExpression[Any]) -> ColumnElement[str]:
    """Keeps a planner off this column's index, where another one finds far fewer rows."""
    return column + ""


def new_id() -> str:
    return uuid.uuid4().hex


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        **dict.fromkeys(_TEXT, Text),
        **dict.fromkeys(_JSON, JSON(none_as_null=True)),
        float: Double,
        int: BigInteger,
    }


class Fleet(Base):
    __tablename__ = "fleets"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(unique=True)
    policy: Mapped[Json] = mapped_column(default=dict)
    zones: Mapped[Json | None]
    options: Mapped[Json] = mapped_column(default=dict)
    provider: Mapped[Json | None]  # that its people sign in through
    feed_position: Mapped[int] = mapped_column(default=0)
    sends_alarms: Mapped[bool] = mapped_column(default=False)  # it has had a triggered clip
    outdated_scores: Mapped[bool] = mapped_column(default=False)  # made by an earlier formula


class OfFleet:
    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), sort_order=-1)


class WithId(OfFleet):
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-2)
    created_at: Mapped[float] = mapped_column(default=time.time)


class Named:
    """Known by the fleet's own id for it."""

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True, sort_order=-2)
    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    created_at: Mapped[float] = mapped_column(default=time.time)


def of_recording(**options: Any) -> Any:
    return mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), **options)
