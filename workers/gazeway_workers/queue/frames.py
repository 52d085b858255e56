"""What a gateway and the worker that holds one of its streams say to each other."""

from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import Field, RootModel

from gazeway_models.observation import Observation, Seat
from gazeway_models.signals.columns import SIGNALS, SignalField
from gazeway_models.vision.seating import Seating
from gazeway_workers.message import Message

Codec = Literal["H264", "VP8"]
Kept = Literal["off", "still", "clip"]  # the fleet's evidence
Signals: TypeAlias = dict[str, Any]


class Start(Message):
    """All that a worker needs to take a stream over. It comes with every key frame."""

    estimator: str
    codec: Codec
    seat: Seat
    mirrored: bool
    seating: Seating
    evidence: Kept


class Video(Message):
    """The frames since the last tick, still compressed, each with its time."""

    kind: Literal["video"] = "video"
    gateway: str
    stream: str
    number: int  # a gap in these tells of a loss
    frames: list[tuple[float, bytes]]
    start: Start | None = None  # if the first of them is a key frame


class Cut(Message):
    """Asks for the evidence of a moment in the last seconds."""

    kind: Literal["cut"] = "cut"
    gateway: str
    stream: str
    id: str
    moment: float
    reach: float  # seconds that the still may be from it
    clip: bool


class Close(Message):
    kind: Literal["close"] = "close"
    stream: str


class Sight(Message):
    """What a worker made of a frame."""

    kind: Literal["sight"] = "sight"
    worker: str
    stream: str
    t: float
    signals: Signals | None  # None if it met an error
    seating: Seating | None = None  # if that has changed
    leaving: bool = False  # the worker is about to stop


class Lost(Message):
    """The worker can decode nothing until the next key frame."""

    kind: Literal["lost"] = "lost"
    worker: str
    stream: str
    number: int


class Evidence(Message):
    kind: Literal["evidence"] = "evidence"
    id: str
    files: dict[str, bytes]


Order: TypeAlias = Video | Cut | Close
Answer: TypeAlias = Sight | Lost | Evidence


class AnyOrder(RootModel[Annotated[Order, Field(discriminator="kind")]]):
    pass


class AnyAnswer(RootModel[Annotated[Answer, Field(discriminator="kind")]]):
    pass


def signals_of(seen: Observation) -> Signals:
    """Rounded as a chunk stores them, so that a rescoring judges what the stream judged.

    A chunk of one row would do, but takes the gateway as long to read as the frame to judge.
    """
    signals = {
        name: _rounded(value, field)
        for name, field in SIGNALS.items()
        if (value := getattr(seen, name)) != field.default
    }
    if seen.landmarks is not None:
        signals["landmarks"] = seen.landmarks.astype(float).round(4).tolist()
    return signals


def observation_of(t: float, signals: Signals) -> Observation:
    values = dict(signals)
    for name, value in signals.items():
        if isinstance(value, list):
            values[name] = np.array(value) if name == "landmarks" else SIGNALS[name].type(*value)
    return Observation(t, **values)


def _rounded(value: Any, field: SignalField) -> Any:
    steps = field.signal.steps
    if field.parts:
        return [round(part * steps) / steps for part in map(float, value)]
    return round(float(value) * steps) / steps if field.type is float else value
