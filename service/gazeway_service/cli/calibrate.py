"""`gazeway calibrate`."""

import json
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.training.guided import Quality
from gazeway_models.zones.profile import Method
from gazeway_service.cli import options
from gazeway_service.cli.terminal import out, progress, show, table
from gazeway_workers.offline.calibration import calibrated
from gazeway_workers.offline.footage import Camera


def run(
    source: Path,
    labels_file: Path | None,
    target: Path,
    camera: Camera,
    zones: str,
    classifier: Method | None,
    min_ratio: float,
    as_json: bool,
) -> None:
    if target.exists() and any(target.samefile(path) for path in (source, labels_file) if path):
        raise InputError("--out would overwrite an input.")
    profile, quality = calibrated(
        source, labels_file, camera, options.zone_set(zones), classifier, min_ratio, progress
    )
    target.write_text(profile.model_dump_json())
    if as_json:
        print(json.dumps({"profile": str(target), "quality": quality.model_dump(mode="json")}))
    else:
        _print_quality(quality, target)


def _print_quality(quality: Quality, target: Path) -> None:
    out.print(f"The calibration is {quality.verdict}, and is saved as {target}", style="bold")
    zones = table("Zone", "Seconds", "Yaw", "Pitch", "Spread", "Problem")
    for name, zone in quality.zones.items():
        angles = ("" if a is None else f"{a:.0f}°" for a in (zone.yaw, zone.pitch, zone.spread))
        zones.add_row(name, f"{zone.seconds:.1f}", *angles, zone.problem or "")
    show(zones)
    if quality.redo:
        out.print(f"\nRedo: {', '.join(quality.redo)}")
    if quality.missing:
        out.print(f"\nNot shown, so placed as in a typical cabin: {', '.join(quality.missing)}")
