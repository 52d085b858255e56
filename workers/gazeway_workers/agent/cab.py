"""Sounds alerts in the cab, and prints each as it begins and ends."""

import math
import shutil
import subprocess
import time
import wave
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

import numpy as np

PLAYERS = "paplay", "aplay", "afplay"


class Cab:
    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
        self._say, self._tone = say, folder / "alert.wav"
        self._alert: tuple[int, str] | None = None
        self._sounded = -math.inf
        self._players = list(filter(None, map(shutil.which, PLAYERS)))
        self.audible: bool | None = None if self._players else False  # by the last try
        with wave.open(str(self._tone), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes((20_000 * np.sin(np.arange(3200) * 0.35)).astype("<i2").tobytes())

    def show(self, alert: tuple[int, str] | None, zone: str) -> None:
        """For each decision. An alert is its level and type, and beeps faster as it rises."""
        if alert != self._alert:
            shown = "ALERT {}: {} ({})".format(*alert, zone) if alert else "Clear"
            self._say(f"{time.strftime('%H:%M:%S')} {shown}")
        self._alert = alert
        if alert and time.monotonic() - self._sounded > 1.5 / alert[0]:
            self.sound()

    def sound(self) -> None:
        self._sounded = time.monotonic()
        print("\a", end="", flush=True)
        Thread(target=self._play, daemon=True).start()

    def _play(self) -> None:
        """A system service has PulseAudio's player, but none of its servers."""
        for player in self._players:
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run([player, self._tone], capture_output=True, check=True, timeout=3)
                self.audible = True
                return
        self.audible = False
