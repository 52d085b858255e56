"""Guided calibration over a stream: prompt each zone, and keep what was seen of it."""

import asyncio
from collections.abc import Callable

from gazeway_models.errors import InputError
from gazeway_models.files.labels import Label
from gazeway_models.observation import Observation
from gazeway_models.zones.sets import OTHER, ZoneSet
from gazeway_service.ingest.live.bus import Message
from gazeway_service.ingest.live.messages import Calibrate


class Guide:
    def __init__(self, zones: ZoneSet) -> None:
        self._zones = zones
        self._shown: dict[str, list[Observation]] = {}
        self._collecting: list[Observation] | None = None
        self.active = False

    def see(self, seen: Observation) -> None:
        if self._collecting is not None:
            self._collecting.append(seen)

    async def run(
        self, request: Calibrate, say: Callable[[Message], None]
    ) -> tuple[list[Observation], list[Label]]:
        names = request.zones or [name for name in self._zones.names if name != OTHER]
        if strange := set(names) - set(self._zones.for_rules()):
            raise InputError(f"There is no zone `{min(strange)}`.")
        if not request.redo:
            self._shown = {}
        timing = {"lead_seconds": request.lead_seconds, "seconds": request.seconds}
        for index, zone in enumerate(names):
            say({"type": "prompt", "zone": zone, "index": index, "count": len(names), **timing})
            await asyncio.sleep(request.lead_seconds)
            self._collecting = []
            await asyncio.sleep(request.seconds)
            self._shown[zone], self._collecting = self._collecting, None
            if not self._shown[zone]:
                raise InputError(f"No video arrived while `{zone}` was being measured.")
        runs = sorted(self._shown.items(), key=lambda item: item[1][0].t)
        labels = [Label(zone, run[0].t, run[-1].t + 0.01) for zone, run in runs]
        return [seen for _, run in runs for seen in run], labels
