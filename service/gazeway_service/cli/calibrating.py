"""`gazeway calibrate`."""

import json
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.training.guided import Quality, calibrate, with_method
from gazeway_models.zones.profile import Method, Profile
from gazeway_service.cli import sources
from gazeway_service.cli.terminal import out, progress_bar, show, table
from gazeway_workers.seeing import STEADY_FPS


def run(
    source: Path,
    labels_file: Path | None,
    target: Path,
    camera: sources.Camera,
    zones: str,
    classifier: Method | None,
    min_ratio: float,
    as_json: bool,
) -> None:
    if target.exists() and any(target.samefile(path) for path in (source, labels_file) if path):
        raise InputError("--out would overwrite an input.")
    zone_set = sources.zone_set(zones)
    labels = sources.labels_for(source, labels_file, zone_set)
    footage = sources.load(source, camera, STEADY_FPS)
    profile, quality = calibrate(
        list(footage.observations), labels, footage.estimator, camera.seat, zone_set
    )
    profile = with_forest(with_method(profile, classifier, min_ratio))
    target.write_text(profile.model_dump_json())
    if as_json:
        print(json.dumps({"profile": str(target), "quality": quality.model_dump(mode="json")}))
    else:
        _print_quality(quality, target)


def with_forest(profile: Profile) -> Profile:
    if profile.classifier != "forest" or profile.forest or not profile.guide:
        return profile
    from gazeway_models.training.forest import train_forest  # scikit-learn is slow to import

    with progress_bar() as bar:
        bar.add_task("Growing the forest", total=None)
        return profile.model_copy(update={"forest": train_forest(profile.guide.shapes).to_bytes()})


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
