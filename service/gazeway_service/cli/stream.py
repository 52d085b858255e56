"""`gazeway stream`: the vehicle's side of a live stream."""

import asyncio
import json
import logging
import math
import signal
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from aiortc import RTCConfiguration, RTCDataChannel, RTCPeerConnection, RTCSessionDescription

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.cli.camera import CameraFeed, FeedTrack
from gazeway_service.cli.terminal import out
from gazeway_service.ingest.live import ice
from gazeway_workers.agent.cab import Cab
from gazeway_workers.agent.camera import open_source
from gazeway_workers.client import Api, AwayError

SILENT_SECONDS = 10.0  # without a word from the gateway, after which we reconnect
MAX_PAUSE = 15.0


class Listener:
    """Prints what the gateway says, and sounds its alerts."""

    def __init__(self, folder: Path) -> None:
        self.heard = time.monotonic()
        self._cab = Cab(folder, out.print)

    def hear(self, text: str) -> None:
        self.heard = time.monotonic()
        match json.loads(text):
            case {"type": "state", "alert": alert, "zone": zone}:
                self._cab.show(alert and (alert["level"], alert["type"]), zone)
            case {"type": "prompt", "zone": zone}:
                out.print(f"Look at the {zone.replace('_', ' ')}")
                self._cab.sound()
            case {"type": "calibration", "quality": {"verdict": verdict, "redo": redo}}:
                out.print(
                    f"The calibration is {verdict}." + f" Redo: {', '.join(redo)}" * bool(redo)
                )
            case {"type": "calibration", "error": detail} | {"type": "error", "detail": detail}:
                out.print(detail)
            case {"type": "ended", "error": str(cause)}:
                out.print(f"The stream was cut short. {cause}")


class Speedometer:
    """One number for the whole stream, or `-` for a number on each line of stdin."""

    def __init__(self, choice: str | None) -> None:
        self._kmh, self._until = None, math.inf
        if choice == "-":
            Thread(target=self._read, daemon=True).start()
        elif choice:
            try:
                self._kmh = float(choice)
            except ValueError as error:
                raise InputError(f"--speed must be km/h or `-`, not {choice!r}.") from error

    def message(self) -> str:
        return json.dumps({"speed_kmh": self._kmh if time.monotonic() < self._until else None})

    def _read(self) -> None:
        for line in sys.stdin:
            with suppress(ValueError):
                self._kmh, self._until = float(line), time.monotonic() + 5


def run(
    source: str,
    api: Api,
    owner: str,
    fields: Mapping[str, object],
    speed: str | None,
    calibrate: bool,
    loop: bool,
) -> None:
    pictures, speedometer = open_source(source, loop, logging.warning), Speedometer(speed)
    query = {name: str(value) for name, value in fields.items() if value is not None}
    endpoint = f"{owner}/live?{urlencode(query)}"
    if api.host in ("localhost", "127.0.0.1", "::1"):
        ice.offer_only(api.host.replace("localhost", "127.0.0.1"))

    async def main(listener: Listener) -> None:
        feed, pause = CameraFeed(pictures), 1.0
        signal.signal(signal.SIGTERM, lambda *_: feed.ended.set())
        commands = [json.dumps({"type": "calibrate"})] * calibrate
        while not feed.ended.is_set():
            began = time.monotonic()
            reason, wait = await _publish(api, endpoint, feed, listener, speedometer, commands)
            if not feed.ended.is_set():
                pause = 1.0 if time.monotonic() - began > 30 else min(MAX_PAUSE, 1.5 * pause)
                out.print(f"{reason} Trying again in {max(wait, pause):.0f} s.")
                with suppress(TimeoutError):
                    await asyncio.wait_for(feed.ended.wait(), max(wait, pause))

    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        asyncio.run(main(Listener(Path(folder))))


async def _publish(
    api: Api,
    endpoint: str,
    feed: CameraFeed,
    listener: Listener,
    speedometer: Speedometer,
    commands: list[str],
) -> tuple[str, float]:
    """One connection. Returns why it ended, and how long the gateway asks us to wait."""
    connection, session = None, None
    try:
        links = (await asyncio.to_thread(api.request, "OPTIONS", endpoint)).headers.get("link", "")
        connection = RTCPeerConnection(RTCConfiguration(iceServers=ice.from_links(links)))
        connection.addTransceiver(FeedTrack(feed), "sendonly")
        channel = connection.createDataChannel("gazeway")
        channel.on("message", listener.hear)
        await connection.setLocalDescription(await connection.createOffer())
        offer, sdp = connection.localDescription.sdp, {"Content-Type": "application/sdp"}
        answer = await asyncio.to_thread(api.request, "POST", endpoint, content=offer, headers=sdp)
        if answer.status_code != 201:
            return f"The server answered {answer.status_code}.", 0
        session = str(answer.url.join(answer.headers["location"]))
        await connection.setRemoteDescription(RTCSessionDescription(answer.text, "answer"))
        out.print(f"Streaming as recording {session.rpartition('/')[2]}")
        await _keep_up(connection, channel, feed, listener, speedometer, commands)
        return "The connection was lost.", 0
    except AwayError as error:  # a refusal is final
        return str(error), error.retry_after
    finally:
        if session:
            with suppress(GazewayError):
                await asyncio.to_thread(api.request, "DELETE", session, timeout=6)
        if connection:
            await connection.close()


async def _keep_up(
    connection: RTCPeerConnection,
    channel: RTCDataChannel,
    feed: CameraFeed,
    listener: Listener,
    speedometer: Speedometer,
    commands: list[str],
) -> None:
    listener.heard = time.monotonic()
    while not feed.ended.is_set() and time.monotonic() - listener.heard < SILENT_SECONDS:
        if connection.connectionState in ("failed", "closed"):
            return
        if channel.readyState == "open":
            channel.send(speedometer.message())
            while commands:
                channel.send(commands.pop())
        await asyncio.sleep(0.5 if channel.readyState == "open" else 0.05)
