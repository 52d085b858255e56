"""Reads one vehicle's speeds from a CSV, GPX, NMEA or 70mai file."""

from dataclasses import replace
from itertools import pairwise

from gazeway_models.errors import InputError
from gazeway_models.files import gps_logs
from gazeway_models.files.export_table import ExportTable
from gazeway_models.files.fixes import Fixes
from gazeway_models.files.telematics import Reading, read_tracks
from gazeway_models.files.telematics_columns import TELEMATICS
from gazeway_models.speeds import Speeds


def read_speeds(
    content: bytes, what: str = "the speed file", how: Reading | None = None, clip_name: str = ""
) -> Speeds:
    """For one recording, whose file has this name."""
    if gps_logs.is_70mai(content):
        speeds = gps_logs.read_70mai(content, clip_name).speeds(wall_clock=False)
    elif (log := read_log(content, what)) is not None:
        speeds = log.speeds(wall_clock=True, from_receiver=True)
    else:
        table = ExportTable(content, replace(TELEMATICS, what=what))
        fixes = _only(read_tracks(table, how or Reading(), strict=True), what)
        clocks = {t > 1e6 for t in fixes.span()}
        if len(clocks) > 1:
            raise InputError(f"Times of day and seconds into the clip are mixed in {what}.")
        speeds = fixes.speeds(wall_clock=True in clocks)
    if speeds is None:
        raise InputError(f"There is no speed in {what}.")
    return speeds


def read_log(content: bytes, what: str) -> Fixes | None:
    """None unless it is a receiver's own file."""
    if gps_logs.is_gpx(content):
        tracks = list(gps_logs.read_gpx(content, what).values())
        # Tracks are named after trips as often as after vehicles. Only their times can tell.
        spans = sorted(fixes.span() for fixes in tracks if fixes)
        if any(later[0] < earlier[-1] for earlier, later in pairwise(spans)):
            raise InputError(f"Tracks overlap in time in {what}: send each vehicle's apart.")
        return Fixes(*tracks)
    return gps_logs.read_nmea(content) if gps_logs.is_nmea(content) else None


def _only(tracks: dict[str, Fixes], what: str) -> Fixes:
    if len(tracks) > 1:
        names = " and ".join(f"`{name}`" for name in list(tracks)[:3])
        raise InputError(f"There are several vehicles in {what}, {names}: post it to /telematics.")
    return Fixes(*tracks.values())
