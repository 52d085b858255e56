"""Takes a stream from aiortc before it is decoded. aiortc has no public way to do that.

Every private name of its receiver that Gazeway depends on is in this module.
"""

import asyncio
import re
from collections.abc import Callable
from copy import deepcopy
from queue import Queue
from typing import Any, NamedTuple, cast

from aiortc import RTCRtpReceiver, codecs

from gazeway_workers.queue.frames import Codec

_DECODER_QUEUE = "_RTCRtpReceiver__decoder_queue"
# The NAL units of types 7 and 8, which an H.264 decoder needs before any picture (H.264, 7.4.1).
_PARAMETER_SETS = [
    re.compile(rb"\0\0\0\x01[%s].*?(?=\0\0\0\x01|\Z)" % headers, re.DOTALL)
    for headers in (b"\x27\x47\x67", b"\x28\x48\x68")
]


class Packet(NamedTuple):
    """One whole frame, still compressed."""

    codec: Codec
    data: bytes
    key: bool


class Tap(Queue[Any]):
    """Stands in for the queue to a receiver's decoder, whose thread then sleeps until the end."""

    def __init__(self, receiver: RTCRtpReceiver) -> None:
        super().__init__()
        if not isinstance(getattr(receiver, _DECODER_QUEUE), Queue):
            raise TypeError("This version of aiortc cannot pass a stream on.")
        setattr(receiver, _DECODER_QUEUE, self)
        self._receiver = receiver
        self._sets = [b"", b""]
        self.on_packet: Callable[[int, Packet], None] | None = None  # with its RTP timestamp
        self.ended = asyncio.Event()

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        if item is None:
            self.ended.set()
            super().put(None)
            return
        codec, frame = item
        if frame.data and self.on_packet:  # browsers probe the bandwidth with empty frames
            data, key = frame.data, codecs.is_keyframe(codec, frame.data)
            if key and codec.name == "H264":
                data = self._whole(data)
            self.on_packet(frame.timestamp, Packet(cast(Codec, codec.name), data, key))

    async def ask_for_key(self) -> None:
        for source in self._receiver.getSynchronizationSources():
            await self._receiver._send_rtcp_pli(source.source)

    def _whole(self, key_frame: bytes) -> bytes:
        """Some senders give the parameter sets only once, and a new worker needs them again."""
        found = [b"".join(kind.findall(key_frame)) for kind in _PARAMETER_SETS]
        self._sets = [new or old for new, old in zip(found, self._sets, strict=True)]
        return key_frame if all(found) else b"".join([*self._sets, key_frame])


def accept_more_profiles() -> None:
    """aiortc lists only H.264's Baseline, and OBS and FFmpeg send Main and High."""
    known = codecs.CODECS["video"]
    baseline = next(codec for codec in known if codec.name == "H264")
    for payload_type, profile in enumerate(("4d001f", "64001f", "640c1f"), 120):
        codec = deepcopy(baseline)
        codec.payloadType, codec.parameters["profile-level-id"] = payload_type, profile
        known.append(codec)
