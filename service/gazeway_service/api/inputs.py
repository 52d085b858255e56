"""The kinds of value that requests carry."""

import re
from datetime import datetime
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

from fastapi import Path, Query
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from gazeway_models.alarms import AlarmType
from gazeway_models.errors import InputError
from gazeway_models.observation import Seat
from gazeway_models.signals.schema import MAX_KMH
from gazeway_service.store.fleets import check_id, trimmed
from gazeway_workers.settings import Backend

_ID = r"^[^\x00-\x1f\x7f/]+$"
_LINE = r"^[^\x00-\x1f\x7f]+$"
MAX_FILE_NAME = 255
Value = TypeVar("Value")


def _restore_plus(value: object) -> object:
    """An offset's + arrives as a space when it was not escaped in a URL."""
    return re.sub(r"(?<=:\d\d) (?=\d\d:\d\d$)", "+", value) if isinstance(value, str) else value


def _plausible(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 2200:
        raise ValueError("the year must be between 1970 and 2200")
    return moment


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _trim(value: object) -> object:
    return trimmed(value) if isinstance(value, str) else value


def _as_id(value: object) -> object:
    try:
        return check_id(trimmed(value)) if isinstance(value, str) else value
    except InputError as error:
        raise ValueError(str(error)) from error


Id = Annotated[str, StringConstraints(max_length=128, pattern=_ID), BeforeValidator(_as_id)]
PathId = Annotated[str, Path(max_length=128, pattern=_ID), BeforeValidator(_as_id)]
Name = Annotated[str, StringConstraints(max_length=200, pattern=_LINE), BeforeValidator(_trim)]
FileName = Annotated[str, StringConstraints(max_length=MAX_FILE_NAME, pattern=_LINE)]
Note = Annotated[str, StringConstraints(max_length=2000, pattern=r"^[^\x00]*$")]
Moment = Annotated[AwareDatetime, BeforeValidator(_restore_plus), AfterValidator(_plausible)]
Speed = Annotated[float, Field(ge=0, le=MAX_KMH)]
AnyCaseSeat = Annotated[Seat, BeforeValidator(_lower)]
AnyCaseAlarm = Annotated[AlarmType, BeforeValidator(_lower)]
AnyCaseBackend = Annotated[Backend, BeforeValidator(_lower)]

Groups = Annotated[list[Id], Field(max_length=100)]
TimeZone = Annotated[str, StringConstraints(pattern=r"^[\w+/-]{1,64}$")]

GroupFilter = Annotated[Groups | None, Query(description="Only those in any of these groups")]
# A filter. Given several times, it means any of them.
AnyOf = Annotated[list[Value] | None, Query(max_length=100)]
RetiredFilter = Annotated[AnyOf[bool], Query(description="By default false")]
MoveClips = Annotated[
    bool,
    Query(description="False if the cameras' clocks were really reset, so that earlier clips stay"),
]
Wait = Annotated[float, Query(ge=0, le=3600, description="Seconds to wait for the work to end")]


class Input(BaseModel):
    """A misspelt field is refused, as ignoring `seet=right` would give a wrong answer."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


def zone_named(name: str, parameter: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise InputError(f"`{parameter}` must be a time zone such as Europe/Berlin.") from error


def text_body(*media_types: str) -> dict[str, Any]:
    """The OpenAPI of a body that its route reads by itself."""
    content = {media_type: {"schema": {"type": "string"}} for media_type in media_types}
    return {"requestBody": {"required": True, "content": content}}
