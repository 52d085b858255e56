"""What a server is told of a clip, whoever sends it: `upload`, a browser or an agent."""

from typing import Self

from pydantic import Field

from gazeway_models.dating import Claims
from gazeway_models.speeds import Speeds
from gazeway_workers.cards.dating import Clip
from gazeway_workers.client import Json
from gazeway_workers.message import Message


class FileDetails(Message):
    """What the card planner has found out about a file."""

    file_name: str | None = Field(default=None, max_length=300, pattern=r"^[^\x00]*$")
    claims: Claims | None = None
    """What each source says of its start."""
    triggered: bool = False
    speeds: Speeds | None = None
    """From the camera's own GPS, with `times` in the recording's seconds."""

    @classmethod
    def of(cls, clip: Clip, *, positions: bool) -> Self:
        speeds = clip.speeds if positions else clip.speeds and clip.speeds.without_positions()
        triggered = clip.file.kind == "event"
        return cls(file_name=clip.file.name, claims=clip.claims, triggered=triggered, speeds=speeds)

    def as_json(self) -> Json:
        """For `PUT /imports`."""
        return self.model_dump(mode="json", exclude_defaults=True)


def gist(clip: Clip) -> tuple[object, ...]:
    """It changes when a clip that was sent should be described again, as when its GPS turns up."""
    start = clip.started_at and round(clip.started_at, -1)  # neighbours move it by a second
    return start, clip.claims.zone, clip.file.kind == "event", clip.speeds is not None
