"""Knows the folders and names on dashcams' cards: which camera filmed each file, and why."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal, TypeVar

from gazeway_models.alarms import AlarmType
from gazeway_models.files.clip_names import Clock, after_time, time_in_name
from gazeway_workers.cards.alarm_names import ATTACHMENT, alarm_named
from gazeway_workers.video.container import SUFFIXES

Channel = Literal["cabin", "front", "rear", "other"]
Kind = Literal["normal", "event", "alarm", "parking", "time_lapse", "preview"]
Name = TypeVar("Name")
LEADS = 0, 1, -1, 2, -2  # seconds by which the names of one moment's files can differ
ALARM_SECONDS = 30  # at most, of a clip whose name has its start and end. A loop's are 60 or more

_SYSTEM_FOLDERS = "lost+found", "System Volume Information", "@eaDir", "#recycle"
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
_MODULES: dict[str, Channel] = {"64": "front", "65": "cabin"}  # an attachment's channels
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
    alarm: AlarmType | None = None
    alarm_id: str = ""  # which the files of one alarm share, where their names have no time

    @property
    def is_drive(self) -> bool:
        return self.kind == "normal" or self.is_triggered

    @property
    def is_triggered(self) -> bool:
        return self.kind == "event" or self.is_alarm

    @property
    def is_alarm(self) -> bool:
        """Even if nothing says of which kind."""
        return self.kind == "alarm"

    @property
    def name(self) -> str:
        """As the server takes it. A file's own can hold bytes that are no characters."""
        return self.path.name.encode(errors="replace").decode()[-200:]


def is_video(path: PurePosixPath) -> bool:
    return path.suffix.lower() in SUFFIXES and not any(map(is_hidden, path.parts))


def is_hidden(name: str) -> bool:
    """Disks collect folders of rubbish, and macOS's ._ twin of each file."""
    return name.startswith((".", "$")) or name in _SYSTEM_FOLDERS


def identify(path: PurePosixPath, alarm: AlarmType | None = None) -> CardVideo:
    """`alarm` is the sender's word, which beats the names."""
    alarm = alarm or alarm_named(path)
    if attachment := ATTACHMENT.search(path.stem):
        lens = str(int(attachment["channel"]))
        module, lens = _MODULES.get(lens), "" if lens in _MODULES else lens
        return CardVideo(path, module, lens, "alarm", None, None, alarm, attachment["id"])
    folders = [re.sub(r"[\W\d_]", "", part.lower()) for part in path.parent.parts]
    stem = path.stem.upper()
    ending = after_time(stem)
    channel, lens, kind = _by_ending(ending or "")
    channel = channel or _named(_CHANNEL_FOLDERS, folders[-1:])
    numbered = _NUMBERED.search(stem) or _NUMBERED.fullmatch(path.parent.name.upper())
    lens = "" if channel else lens or (numbered[1] if numbered else "")
    prefix = re.split(r"[\d_]", stem)[:1] if ending is not None else []
    kinds = {kind, _named(_KIND_FOLDERS, folders), _named(_PREFIXES, prefix)}
    clock, end = time_in_name(path.name), time_in_name(ending or "")
    if alarm or (clock and end and 0 < end.reading - clock.reading <= ALARM_SECONDS):
        kinds.add("alarm")
    order: tuple[Kind, ...] = "preview", "parking", "time_lapse", "alarm", "event"
    number = re.match(r"[-_](\d{1,9})(?!\d)", ending or "")
    return CardVideo(
        path,
        channel or _LENSES.get(lens),
        lens,
        next((each for each in order if each in kinds), "normal"),
        clock,
        int(number[1]) if number else None,
        alarm,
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
