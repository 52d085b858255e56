"""Speed, course and time from a receiver: through gpsd, or as NMEA on a serial port."""

import json
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial, reduce
from operator import xor
from threading import Event
from urllib.parse import urlsplit

import serial

from gazeway_models.errors import InputError
from gazeway_models.files.gps_logs import read_rmc
from gazeway_models.signals.schema import MAX_KMH
from gazeway_workers.agent.clock import BootClock, Witness, uptime

GPSD_PORT = 2947
FRESH_SECONDS = 5.0  # for which a fix holds; receivers give one a second
LATENCY = 1.0  # seconds, at most, from a fix to its line
MAX_LINE = 16_384  # gpsd's longest report is 10,240 bytes


@dataclass(frozen=True)
class Fix:
    kmh: float
    course: float | None
    time: float | None


def from_gpsd(line: bytes) -> Fix | None:
    """A TPV report with a fix: see gpsd_json(5)."""
    with suppress(ValueError, TypeError, KeyError):
        report = json.loads(line)
        if report["class"] == "TPV" and report["mode"] >= 2:
            moment = (
                datetime.fromisoformat(report["time"]).timestamp() if "time" in report else None
            )
            return _fix(3.6 * report["speed"], report.get("track"), moment)
    return None


def from_nmea(line: bytes) -> Fix | None:
    """An RMC sentence that is valid. On a wire, the checksum counts too."""
    sentence, _, checksum = line.strip().partition(b"*")
    sound = checksum.upper() == b"%02X" % reduce(xor, sentence[1:], 0)
    read = read_rmc(line) if sound and sentence[3:6] == b"RMC" else None
    return _fix(read[1], read[2], read[0]) if read else None


def _fix(kmh: float, course: float | None, moment: float | None) -> Fix | None:
    if not 0 <= kmh <= MAX_KMH:
        return None
    course = course if course is not None and 0 <= course <= 360 else None
    return Fix(kmh, course, moment)


class Receiver:
    def __init__(self, address: str, baud: int) -> None:
        self._last: tuple[float, Fix | None] = 0.0, None
        self._fixes: Callable[[], Iterator[Fix | None]] = partial(_serial, address, baud)
        if "://" in address:
            self._fixes = partial(_gpsd, *_host_and_port(address))

    def fix(self) -> Fix | None:
        at, fix = self._last
        return fix if uptime() - at <= FRESH_SECONDS else None

    def follow(self, clock: BootClock, stop: Event, complain: Callable[[str], None]) -> None:
        """Opens it again whenever it fails."""
        while not stop.is_set():
            try:
                for fix in self._fixes():
                    if stop.is_set():
                        return
                    if fix:
                        self._last = uptime(), fix
                    if fix and fix.time:
                        clock.learn(Witness.GPS, fix.time, uptime(), LATENCY)
            except OSError as error:
                complain(f"The GPS cannot be read ({error.strerror or error}).")
            stop.wait(2)


def _host_and_port(address: str) -> tuple[str, int]:
    with suppress(ValueError):
        if (parts := urlsplit(address)).scheme == "gpsd" and parts.hostname:
            return parts.hostname, parts.port or GPSD_PORT
    raise InputError(f"--gps must be like gpsd://localhost or /dev/ttyACM0, not {address!r}.")


def _gpsd(host: str, port: int) -> Iterator[Fix | None]:
    with socket.create_connection((host, port), timeout=30) as link, link.makefile("rb") as lines:
        link.sendall(b'?WATCH={"enable":true,"json":true};\n')
        yield from map(from_gpsd, iter(partial(lines.readline, MAX_LINE), b""))


def _serial(device: str, baud: int) -> Iterator[Fix | None]:
    with serial.Serial(device, baud, timeout=2) as port:
        while True:
            yield from_nmea(port.readline(MAX_LINE))
