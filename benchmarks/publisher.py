"""A WHIP client on aiortc that keeps what it is told, for the live tests and benchmark."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from fractions import Fraction
from itertools import count

import av
import httpx
from aiortc import (
    AudioStreamTrack,
    MediaStreamTrack,
    RTCConfiguration,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)

CLOCK = Fraction(1, 90_000)


class Playback(MediaStreamTrack):
    """Sends each (t, frame or packet) at its time."""

    kind = "video"

    def __init__(self, items):
        super().__init__()
        self._items, self.began = iter(items), None
        self.finished = asyncio.Event()

    async def recv(self):
        t, item = next(self._items, (0, None))
        if item is None:
            self.finished.set()
            await asyncio.Future()
        self.began = self.began or time.monotonic()
        await asyncio.sleep(self.began + t - time.monotonic())
        item.pts, item.time_base = round(t / CLOCK), CLOCK
        return item


def as_frames(pictures):
    return ((t, av.VideoFrame.from_ndarray(picture, "bgr24")) for t, picture in pictures)


def encoded_loop(pictures, fps):
    """Encodes once, and returns a maker of endless packets, so that many senders cost little."""
    codec = av.CodecContext.create("libx264", "w")
    codec.height, codec.width = pictures[0].shape[:2]
    codec.pix_fmt, codec.framerate, codec.time_base = "yuv420p", Fraction(fps), Fraction(1, fps)
    codec.gop_size, codec.bit_rate = 2 * fps, 600_000
    codec.options = {"profile": "baseline", "tune": "zerolatency", "preset": "veryfast"}
    packets = []
    for tick, (_, frame) in enumerate(as_frames(enumerate(pictures))):
        frame.pts = tick
        packets += map(bytes, codec.encode(frame))
    return lambda: ((n / fps, av.Packet(packets[n % len(packets)])) for n in count())


def lone_offer():
    """An offer from a peer that is gone by the time it is answered."""

    async def make():
        publisher = Publisher([])
        text = await publisher.offer()
        await publisher.connection.close()
        return text

    return asyncio.run(make())


class Publisher:
    def __init__(self, items, codec="H264", audio=False):
        self.track, self.messages, self.delays = Playback(items), [], []
        self.connection = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        if audio:
            self.connection.addTransceiver(AudioStreamTrack(), "sendonly")
        offered = RTCRtpSender.getCapabilities("video").codecs
        wanted = [item for item in offered if item.name in (codec, "rtx")]
        self.connection.addTransceiver(self.track, "sendonly").setCodecPreferences(wanted)
        self.channel = self.connection.createDataChannel("gazeway")
        self.channel.on("message", self._hear)

    def _hear(self, text):
        self.messages.append(message := json.loads(text))
        if message["type"] == "state" and message["reason"] != "no_frames":
            self.delays.append(time.monotonic() - self.track.began - message["t"])

    def of_type(self, kind):
        return [message for message in self.messages if message["type"] == kind]

    async def offer(self):
        await self.connection.setLocalDescription(await self.connection.createOffer())
        return self.connection.localDescription.sdp

    async def until(self, check, seconds=30):
        async with asyncio.timeout(seconds):
            while not (result := check()):
                await asyncio.sleep(0.02)
        return result

    async def tell(self, **message):
        await self.until(lambda: self.channel.readyState == "open")
        self.channel.send(json.dumps(message))

    @asynccontextmanager
    async def live(self, url, key, driver="d1", **query):
        """Yields the answer to the offer, and ends the stream on the way out."""
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/sdp"}
        options = {"timeout": 30, "trust_env": False, "verify": False}  # plain HTTP
        async with httpx.AsyncClient(base_url=url, headers=headers, **options) as client:
            path = f"/drivers/{driver}/live"
            answer = await client.post(path, content=await self.offer(), params=query)
            try:
                if answer.status_code == 201:
                    self.session = answer.headers["location"]
                    self.id = self.session.rpartition("/")[2]
                    description = RTCSessionDescription(answer.text, "answer")
                    await self.connection.setRemoteDescription(description)
                yield answer
            finally:
                if answer.status_code == 201:
                    with suppress(httpx.TransportError):
                        await client.delete(self.session)
                await self.connection.close()
