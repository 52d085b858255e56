"""Parses the options that name a preset, a number or a file."""

import math
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

import yaml
from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from gazeway_models.attention.policy import PRESETS, Policy
from gazeway_models.errors import InputError, describe
from gazeway_models.files.speeds import read_speeds
from gazeway_models.files.telematics import Reading
from gazeway_models.signals.schema import MAX_KMH
from gazeway_models.speeds import Speeds
from gazeway_models.zones.classifiers import with_method
from gazeway_models.zones.profile import Method, Profile
from gazeway_models.zones.sets import BUILT_IN, ZoneSet
from gazeway_service.cli.terminal import progress
from gazeway_workers.clips import watcher
from gazeway_workers.offline.calibration import trained

Model = TypeVar("Model", bound=BaseModel)
_RATES: TypeAdapter[watcher.Rate] = TypeAdapter(watcher.Rate)


def rate(choice: str) -> watcher.Rate:
    try:
        return _RATES.validate_python(choice.lower())
    except ValidationError as error:
        raise InputError(
            f"--fps must be `auto`, `all` or a number from 1 to 1000, not {choice!r}."
        ) from error


def zone_set(choice: str) -> ZoneSet:
    return BUILT_IN.get(choice.lower()) or settings_file(choice, ZoneSet, "--zones", list(BUILT_IN))


def settings_file(choice: str, model: type[Model], option: str, names: list[str]) -> Model:
    """YAML, of which JSON is a part."""
    path = Path(choice)
    if not path.is_file():
        raise InputError(f"{option} must be {', '.join(names)} or a file, not {choice!r}.")
    try:
        return model.model_validate(yaml.safe_load(path.read_bytes().replace(b"\t", b"  ")))
    except yaml.YAMLError as error:
        raise InputError(f"{path.name} is neither JSON nor YAML.") from error
    except ValidationError as error:
        raise InputError(f"In {path.name}, {describe(error.errors())}") from error


def policy(choice: str) -> Policy:
    if (name := choice.lower().replace("-", "_")) in PRESETS:
        return Policy.model_validate({"preset": name})
    return settings_file(choice, Policy, "--policy", list(PRESETS))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def moment(text: str | None) -> datetime | None:
    try:
        return TypeAdapter(AwareDatetime).validate_python(text) if text else None
    except ValidationError as error:
        raise InputError("--started-at must look like 2026-05-04T08:30:00+02:00.") from error


def time_zone(name: str | None) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError) as error:
        raise InputError(f"--timezone must be like Europe/Berlin, not {name!r}.") from error


def speeds(choice: str, zone: tzinfo | None, clip_name: str) -> Speeds:
    if 0 <= _number(choice) <= MAX_KMH:
        return Speeds(kmh=[float(choice)])
    if not (path := Path(choice)).is_file():
        raise InputError(f"--speed must be from 0 to {MAX_KMH} km/h, or a file, not {choice!r}.")
    return read_speeds(path.read_bytes(), path.name, Reading(zone), clip_name)


def profile(
    path: Path | None, classifier: Method | None, min_ratio: float | None
) -> Profile | None:
    if path is None:
        if classifier not in (None, "default") or min_ratio:
            raise InputError("--classifier and --min-ratio need a --profile from `calibrate`.")
        return None
    try:
        saved = Profile.model_validate_json(path.read_text("utf-8-sig", "replace"))
    except ValidationError as error:
        raise InputError(f"{path.name} is not a profile: {describe(error.errors())}") from error
    if classifier or min_ratio:
        method, ratio = classifier or saved.classifier, min_ratio or saved.min_ratio
        return trained(with_method(saved, method, ratio), progress)
    return saved
