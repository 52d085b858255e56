"""The gateway's end of one WebRTC connection."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from aiortc import (
    RTCBundlePolicy,
    RTCConfiguration,
    RTCDataChannel,
    RTCIceServer,
    RTCPeerConnection,
    RTCSessionDescription,
)
from aiortc.mediastreams import MediaStreamError, MediaStreamTrack
from aiortc.sdp import SessionDescription, candidate_from_sdp
from av import VideoFrame

from gazeway_models.errors import InputError
from gazeway_service.ingest.live import codecs
from gazeway_service.ingest.live.clock import StreamClock
from gazeway_service.ingest.live.ice import reachable

MAX_CANDIDATES = 40
MAX_BUFFERED = 64_000  # bytes unsent on the data channel, beyond which states are skipped
# Without these, Chromium stays near 300 kbit/s.
_BITRATE = "x-google-start-bitrate=1000;x-google-min-bitrate=300"

codecs.install()


class MalformedSdpError(InputError):
    pass


class Peer:
    def __init__(self, servers: list[RTCIceServer]) -> None:
        # With no list at all, aiortc would call a public STUN server.
        config = RTCConfiguration(iceServers=servers, bundlePolicy=RTCBundlePolicy.MAX_BUNDLE)
        self._connection = RTCPeerConnection(config)
        self._channel: RTCDataChannel | None = None
        self._track: MediaStreamTrack | None = None
        self._candidates = 0
        self.on_message: Callable[[str | bytes], None] = lambda _: None
        self.ended = asyncio.Event()
        self._connection.on("datachannel", self._open_channel)
        self._connection.on("connectionstatechange", self._check_state)

    async def answer(self, offer: str) -> str:
        # Never `end-of-candidates`: we wait for the peer's own checks, whatever it listed.
        lines = [line for line in offer.splitlines() if line and line != "a=end-of-candidates"]
        kept = [line for line in lines if not line.startswith("a=candidate") or self._admit(line)]
        text = "\r\n".join(kept) + "\r\n"
        try:
            media = SessionDescription.parse(text).media
            if not media:
                raise ValueError("it has no media")
            videos = [m for m in media if m.kind == "video" and m.direction != "recvonly"]
            if len(videos) != 1 or len(media) > 3:
                raise InputError("The offer must send exactly one video track.")
            await self._connection.setRemoteDescription(RTCSessionDescription(text, "offer"))
            for transceiver in self._connection.getTransceivers():
                if transceiver.kind == "video" and transceiver.receiver.track:
                    self._track = transceiver.receiver.track
                else:
                    transceiver.direction = "inactive"  # its packets are dropped undecoded
            if self._track is None:
                raise InputError("The video must be H.264, in packetization mode 1, or VP8.")
            await self._connection.setLocalDescription(await self._connection.createAnswer())
        except InputError:
            raise
        except Exception as error:  # aiortc's parser raises whatever it trips over
            raise MalformedSdpError(f"The body is not a usable SDP offer ({error}).") from error
        answer = self._connection.localDescription.sdp
        return _with_bitrate(answer) if "transport-wide-cc" in offer else answer

    async def add_candidates(self, lines: list[str]) -> None:
        for line in filter(self._admit, lines):
            candidate = candidate_from_sdp(line.partition(":")[2])
            candidate.sdpMLineIndex = 0  # everything is bundled
            await self._connection.addIceCandidate(candidate)

    async def frames(self) -> AsyncIterator[tuple[float, VideoFrame]]:
        """Each decoded frame, with its seconds from the first by the sender's clock."""
        assert self._track
        clock = StreamClock()
        with suppress(MediaStreamError):
            while frame := await self._track.recv():
                if isinstance(frame, VideoFrame) and frame.pts is not None:
                    yield clock.time_of(frame.pts, time.monotonic()), frame

    def send(self, message: dict[str, object]) -> None:
        channel = self._channel
        skip = channel and channel.bufferedAmount > MAX_BUFFERED and message["type"] == "state"
        if channel and channel.readyState == "open" and not skip:
            channel.send(json.dumps(message))

    async def close(self) -> None:
        await self._connection.close()
        # Break the cycles, so that the stream and its pictures are freed at once.
        self._connection.remove_all_listeners()
        self.on_message = lambda _: None

    def _admit(self, candidate: str) -> bool:
        admitted = self._candidates < MAX_CANDIDATES and reachable(candidate)
        self._candidates += admitted
        return admitted

    def _open_channel(self, channel: RTCDataChannel) -> None:
        self._channel = channel
        channel.on("message", lambda message: self.on_message(message))

    def _check_state(self) -> None:
        if self._connection.connectionState in ("failed", "closed"):
            self.ended.set()


def _with_bitrate(answer: str) -> str:
    answer = re.sub(r"(a=fmtp:\d+ .*packetization-mode[^\r]*)", rf"\1;{_BITRATE}", answer)
    return re.sub(r"(a=rtpmap:(\d+) VP8/90000\r\n)", rf"\1a=fmtp:\2 {_BITRATE}\r\n", answer)
