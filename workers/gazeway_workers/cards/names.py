"""Knows the folders and names on dashcams' cards: which camera filmed each file, and why."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal, TypeVar

from gazeway_models.files.clip_names import Clock, after_time, time_in_name
from gazeway_workers.video.container import SUFFIXES

Channel = Literal["cabin", "front", "rear"]
Kind = Literal["normal", "event", "parking", "time_lapse", "preview"]
Name = TypeVar("Name")

_CHANNEL_FOLDERS: dict[Channel, str] = {
    "cabin": "interior|inside|inner|(in)?cabin(rec)?|i",
    "front": "front|road|f",
    "rear": "rear|back|r",
}
_KIND_FOLDERS: dict[Kind, str] = {
    "parking": "park(ing|m)?(rec|mode|event)?|motion(detect|rec)",
    "time_lapse": "(motion)?(time)?lapse(rec)?|tlpse",
    "event": "ro|events?|emergency|emr|protected|locked|saved|(evt|manual|sos)rec",
}
# 70mai, Thinkware and MiVue say why at the start of a name.
_PREFIXES: dict[Kind, str] = {
    "parking": "PA|PAK|PAS|MOT|PARK",
    "time_lapse": "LA|TIM",
    "event": "EV|EVT|MAN|SOS|EMER",
}
_LETTERS: dict[str, Channel] = {"F": "front", "R": "rear", "B": "rear", "I": "cabin", "C": "cabin"}
_VANTRUE_LETTERS: dict[str, Channel] = {"A": "front", "B": "cabin", "C": "rear"}
_REASONS: dict[str, Kind] = {"N": "normal", "P": "parking", "I": "parking", "T": "time_lapse"}
# What follows the time in a name.
_VANTRUE = re.compile(r"_\d+_([NEPT])_([ABC])")
_BLACKVUE = re.compile(r"_([A-Z])([FRI])[LS]?")
_NEXTBASE = re.compile(r"_\d+_([FR])([HL])")
_USUAL = re.compile(r"[-_]?\d*[-_]?([PET]?)([FRBIC])")  # Viofo, 70mai, Thinkware, MiVue
_WORD = re.compile(r"[-_\d]*(FRONT|ROAD|REAR|BACK|CABIN|INTERIOR|INSIDE)")


@dataclass(frozen=True)
class CardFile:
    path: Path
    channel: Channel | None  # None where nothing says
    kind: Kind
    clock: Clock | None
    number: int | None  # the camera's count, which runs on when its clock is set back

    @property
    def is_drive(self) -> bool:
        return self.kind in ("normal", "event")


def list_card(folder: Path) -> list[CardFile]:
    """Every video under a folder. A single file is taken for the cabin, whatever its name."""
    if folder.is_file():
        return [CardFile(folder, None, "normal", time_in_name(folder.name), None)]
    paths = sorted(folder.rglob("*"))
    return [identify(path, folder) for path in paths if is_video(path, folder) and path.is_file()]


def is_video(path: PurePath, card: PurePath) -> bool:
    """Cards collect hidden folders of rubbish, and macOS's ._ twin of each file."""
    hidden = any(part.startswith((".", "$")) for part in path.relative_to(card).parts)
    return path.suffix.lower() in SUFFIXES and not hidden


def identify(path: Path, card: PurePath) -> CardFile:
    """Only folders on the card count, not those that it is mounted or copied under."""
    folders = [re.sub(r"[\W\d_]", "", part.lower()) for part in path.parent.relative_to(card).parts]
    stem = path.stem.upper()
    ending = after_time(stem)
    channel, kind = _by_ending(ending or "")
    prefix = re.split(r"[\d_]", stem)[:1] if ending is not None else []
    kinds = {kind, _named(_KIND_FOLDERS, folders), _named(_PREFIXES, prefix)}
    order: tuple[Kind, ...] = "preview", "parking", "time_lapse", "event"
    number = re.match(r"[-_](\d+)", ending or "")
    return CardFile(
        path,
        channel or _named(_CHANNEL_FOLDERS, folders[-1:]),
        next((each for each in order if each in kinds), "normal"),
        time_in_name(path.name),
        int(number[1]) if number else None,
    )


def _by_ending(ending: str) -> tuple[Channel | None, Kind]:
    if match := _VANTRUE.fullmatch(ending):
        return _VANTRUE_LETTERS[match[2]], _REASONS.get(match[1], "event")
    if match := _NEXTBASE.fullmatch(ending):
        return _LETTERS[match[1]], "normal" if match[2] == "H" else "preview"
    if match := _BLACKVUE.fullmatch(ending):  # its T is a sharp turn
        return _LETTERS[match[2]], _REASONS.get(match[1].replace("T", "E"), "event")
    if match := _USUAL.fullmatch(ending):
        return _LETTERS[match[2]], _REASONS.get(match[1] or "N", "event")
    match = _WORD.fullmatch(ending)
    return match and _named(_CHANNEL_FOLDERS, [match[1].lower()]), "normal"


def _named(patterns: Mapping[Name, str], words: list[str]) -> Name | None:
    found = (name for name, form in patterns.items() for word in words if re.fullmatch(form, word))
    return next(found, None)
