"""Makes a profile from labelled footage."""

from pathlib import Path

from gazeway_models.training.guided import Quality, calibrate
from gazeway_models.zones.classifiers import with_method
from gazeway_models.zones.profile import Method, Profile
from gazeway_models.zones.sets import ZoneSet
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import Camera, labels_for, load


def calibrated(
    source: Path,
    labels_file: Path | None,
    camera: Camera,
    zones: ZoneSet,
    classifier: Method | None,
    min_ratio: float,
    progress: Progress = unseen,
) -> tuple[Profile, Quality]:
    labels = labels_for(source, labels_file, zones)
    footage = load(source, camera, STEADY_FPS, progress)
    profile, quality = calibrate(
        list(footage.observations), labels, footage.estimator, camera.seat, zones
    )
    return trained(with_method(profile, classifier, min_ratio), progress), quality


def trained(profile: Profile, progress: Progress = unseen) -> Profile:
    if not (profile.awaits_training and profile.guide):
        return profile
    from gazeway_models.training.forest import train_forest  # scikit-learn is slow to import

    with progress("Growing the forest"):
        return profile.model_copy(update={"forest": train_forest(profile.guide.shapes).to_bytes()})
