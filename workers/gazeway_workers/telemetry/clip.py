"""All that a clip says of its time and its car's motion."""

from dataclasses import dataclass, replace
from pathlib import Path

from gazeway_models.dating import Claims, settle
from gazeway_models.files.clip_names import Clock, time_in_name
from gazeway_models.speeds import Speeds
from gazeway_workers.telemetry.embedded import SLACK, Gps, by_clock, fills, read_embedded
from gazeway_workers.telemetry.exiftool import ExifToolError
from gazeway_workers.telemetry.tags import camera_clock
from gazeway_workers.video.container import open_video, video_tracks
from gazeway_workers.video.outline import is_bare
from gazeway_workers.video.plan import plan_video

_WITH_GPS = ("mov", "mpegts", "avi", "matroska")  # the containers that ExifTool finds any in


@dataclass(frozen=True)
class Telemetry:
    duration: float
    gps: Gps
    clock: Clock | None  # by its tag, or else its name
    tracks: int = 1  # of video
    warnings: tuple[str, ...] = ()
    named: Clock | None = None  # by its name

    @property
    def claims(self) -> Claims:
        tag = None if self.clock == self.named else self.clock
        return Claims(gps=self.gps.start, tag=tag, name=self.named)

    def start(self, zone: str | None) -> float | None:
        """None if it is in doubt. With no zone, a clock is read in this machine's."""
        return settle(self.claims.read_here(zone), None).sure_start

    def with_log(self, log: Speeds) -> "Telemetry":
        """A receiver's file that is no longer than the clip was written with it, and dates it."""
        start = self.gps.start
        if log.wall_clock and log.times and start is None:
            first, last = log.times[0], log.times[-1]
            if log.from_receiver and last - first <= self.duration + SLACK:
                whole = fills(first, last, self.duration)
                start = (
                    first if whole else by_clock(first, last, self.duration, self.clock) or first
                )
        if log.wall_clock and start is not None:
            log = log.counted_from(start).cut(0, self.duration)
        return replace(self, gps=replace(self.gps, start=start, speeds=self.gps.speeds or log))

    def speeds(self, started_at: float | None) -> Speeds | None:
        """In the clip's own seconds. A longer log is cut by the clip's time."""
        speeds = self.gps.speeds
        if speeds and speeds.wall_clock:
            if started_at is None or not speeds.touches(started_at, self.duration):
                return None
            return speeds.counted_from(started_at).cut(0, self.duration)
        return speeds

    def without_positions(self) -> "Telemetry":
        speeds = self.gps.speeds and self.gps.speeds.without_positions()
        return replace(self, gps=replace(self.gps, speeds=speeds))


def read_clip(path: Path, name: str) -> Telemetry:
    """From the video alone, which its camera called `name`."""
    with path.open("rb") as file:
        # First, so that ExifTool is shown nothing but videos.
        with open_video(file) as (container, _):
            kind, tags = container.format.name.partition(",")[0], dict(container.metadata)
            plain = all(stream.type in ("video", "audio") for stream in container.streams)
            tracks, stated = len(video_tracks(container)), (container.duration or 0) / 1e6
        duration = stated or plan_video(file).duration
        # ExifTool takes as long to start as a short clip's face takes to follow.
        may_have_gps = kind in _WITH_GPS and not (kind == "mov" and plain and is_bare(file))
    clock, named = camera_clock(tags, name, duration), time_in_name(name)
    try:
        gps = read_embedded(path, kind, duration, clock) if may_have_gps else Gps()
    except ExifToolError as error:
        return Telemetry(duration, Gps(), clock, tracks, (str(error),), named)
    return Telemetry(duration, gps, clock, tracks, named=named)
