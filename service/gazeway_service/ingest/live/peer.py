"""The gateway's end of one WebRTC connection."""

import asyncio
import json
import re
import time
from collections.abc import Callable

from aiortc import (
    RTCBundlePolicy,
    RTCConfiguration,
    RTCDataChannel,
    RTCIceServer,
    RTCPeerConnection,
    RTCSessionDescription,
)
from aiortc.sdp import SessionDescription, candidate_from_sdp

from gazeway_models.errors import InputError
from gazeway_service.ingest.live.clock import StreamClock
from gazeway_service.ingest.live.codecs import Packet, Tap, accept_more_profiles
from gazeway_service.ingest.live.ice import reachable

MAX_CANDIDATES = 40
MAX_BUFFERED = 64_000  # bytes unsent on the data channel, beyond which states are skipped
# Without these, Chromium stays near 300 kbit/s.
_BITRATE = "x-google-start-bitrate=1000;x-google-min-bitrate=300"

accept_more_profiles()


class MalformedSdpError(InputError):
    pass


class Peer:
    def __init__(self, servers: list[RTCIceServer]) -> None:
        # With no list at all, aiortc would call a public STUN server.
        config = RTCConfiguration(iceServers=servers, bundlePolicy=RTCBundlePolicy.MAX_BUNDLE)
        self._connection = RTCPeerConnection(config)
        self._channel: RTCDataChannel | None = None
        self._tap: Tap | None = None
        self._asking: asyncio.Task[None] | None = None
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
                    self._tap = Tap(transceiver.receiver)
                else:
                    transceiver.direction = "inactive"  # its packets are dropped undecoded
            if self._tap is None:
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

    async def receive(self, use: Callable[[float, Packet], None]) -> None:
        """Gives each frame, with its seconds from the first by the sender's clock, to the end."""
        assert self._tap
        clock, failure = StreamClock(), list[Exception]()

        def on_packet(stamp: int, packet: Packet) -> None:
            try:
                use(clock.time_of(stamp, time.monotonic()), packet)
            except Exception as error:  # aiortc would take it for the sender's hanging up
                failure.append(error)
                tap.ended.set()

        tap = self._tap
        tap.on_packet = on_packet
        try:
            await tap.ended.wait()
        finally:
            tap.on_packet = None
        if failure:
            raise failure[0]

    def ask_for_key(self) -> None:
        if self._tap:
            self._asking = asyncio.create_task(self._tap.ask_for_key())

    def send(self, message: dict[str, object]) -> None:
        channel = self._channel
        skip = channel and channel.bufferedAmount > MAX_BUFFERED and message["type"] == "state"
        if channel and channel.readyState == "open" and not skip:
            channel.send(json.dumps(message))

    async def close(self) -> None:
        await self._connection.close()
        # Break the cycles, so that the stream is freed at once.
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
