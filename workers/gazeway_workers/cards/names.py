"""Knows the folders and names on dashcams' cards: which camera filmed each file, and why."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal, TypeVar

from gazeway_models.files.clip_names import Clock, after_time, time_in_name
from gazeway_workers.video.container import SUFFIXES

Channel = Literal["cabin", "front", "rear", "other"]
Kind = Literal["normal", "event", "parking", "time_lapse", "preview"]
Name = TypeVar("Name")
LEADS = 0, 1, -1, 2, -2  # seconds by which the names of one moment's files can differ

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
_LETTERS: dict[str, Channel] = {"F": "front", "R": "rear", "I": "cabin"}
# These mean another camera from maker to maker: B is a 70mai's rear, and an older Vantrue's cabin.
# A BlackVue's O is whichever was added. Each has its usual meaning, for `--channel`.
_LENSES: dict[str, Channel | None] = {"A": "front", "B": "rear", "C": "cabin", "D": None, "O": None}
_NUMBERED = re.compile(r"(?<![A-Z])(?:CHANNEL|CHN?|CAM(?:ERA)?)[-_]?0*(\d{1,2})(?!\d)")
_VANTRUE_LETTERS: dict[str, Channel] = {"A": "front", "B": "cabin", "C": "rear"}
_REASONS: dict[str, Kind] = {"N": "normal", "P": "parking", "I": "parking", "T": "time_lapse"}
# What follows the time in a name.
_VANTRUE = re.compile(r"_\d+_([NEPT])_([ABC])")
_BLACKVUE = re.compile(r"_([A-Z])([FRIO])[LS]?")
_NEXTBASE = re.compile(r"_\d+_([FR])([HL])")
_USUAL = re.compile(r"[-_]?\d*[-_]?([PET]?)([FRIABCD])")  # Viofo, 70mai, Thinkware, MiVue
_WORD = re.compile(r"[-_\d]*(FRONT|ROAD|REAR|BACK|CABIN|INTERIOR|INSIDE)")


@dataclass(frozen=True)
class CardVideo:
    path: PurePosixPath  # from the card's top, since the folders above that say nothing
    channel: Channel | None  # None where nothing says
    lens: str  # what tells its camera from the others, if that leaves `channel` in doubt
    kind: Kind
    clock: Clock | None
    number: int | None  # the camera's count, which runs on when its clock is set back

    @property
    def is_drive(self) -> bool:
        return self.kind in ("normal", "event")

    @property
    def name(self) -> str:
        """As the server takes it. A file's own can hold bytes that are no characters."""
        return self.path.name.encode(errors="replace").decode()[-200:]


def is_video(path: PurePosixPath) -> bool:
    """Cards collect hidden folders of rubbish, and macOS's ._ twin of each file."""
    hidden = any(part.startswith((".", "$")) for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden


def identify(path: PurePosixPath) -> CardVideo:
    folders = [re.sub(r"[\W\d_]", "", part.lower()) for part in path.parent.parts]
    stem = path.stem.upper()
    ending = after_time(stem)
    channel, lens, kind = _by_ending(ending or "")
    channel = channel or _named(_CHANNEL_FOLDERS, folders[-1:])
    numbered = _NUMBERED.search(stem) or _NUMBERED.fullmatch(path.parent.name.upper())
    lens = "" if channel else lens or (numbered[1] if numbered else "")
    prefix = re.split(r"[\d_]", stem)[:1] if ending is not None else []
    kinds = {kind, _named(_KIND_FOLDERS, folders), _named(_PREFIXES, prefix)}
    order: tuple[Kind, ...] = "preview", "parking", "time_lapse", "event"
    number = re.match(r"[-_](\d{1,9})(?!\d)", ending or "")
    return CardVideo(
        path,
        channel or _LENSES.get(lens),
        lens,
        next((each for each in order if each in kinds), "normal"),
        time_in_name(path.name),
        int(number[1]) if number else None,
    )


def _by_ending(ending: str) -> tuple[Channel | None, str, Kind]:
    """The channel if it is sure, and otherwise any letter for it."""
    if match := _VANTRUE.fullmatch(ending):
        return _VANTRUE_LETTERS[match[2]], "", _REASONS.get(match[1], "event")
    if match := _NEXTBASE.fullmatch(ending):
        return _LETTERS[match[1]], "", "normal" if match[2] == "H" else "preview"
    if match := _BLACKVUE.fullmatch(ending):  # its T is a sharp turn
        return _LETTERS.get(match[2]), match[2], _REASONS.get(match[1].replace("T", "E"), "event")
    if match := _USUAL.fullmatch(ending):
        return _LETTERS.get(match[2]), match[2], _REASONS.get(match[1] or "N", "event")
    match = _WORD.fullmatch(ending)
    return match and _named(_CHANNEL_FOLDERS, [match[1].lower()]), "", "normal"


def _named(patterns: Mapping[Name, str], words: list[str]) -> Name | None:
    found = (name for name, form in patterns.items() for word in words if re.fullmatch(form, word))
    return next(found, None)
