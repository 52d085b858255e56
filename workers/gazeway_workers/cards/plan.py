"""Decides what to do with each video on a card, from its listing. No I/O and no state."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Literal

from gazeway_models.alarms import AlarmType
from gazeway_models.errors import InputError
from gazeway_workers.cards import lenses
from gazeway_workers.cards.dating import Clip, OtherChannels, dated
from gazeway_workers.cards.facts import Facts, Question
from gazeway_workers.cards.logs import Logs
from gazeway_workers.cards.names import CardVideo, Channel, identify, is_video
from gazeway_workers.telemetry.clip import Telemetry

# None if that is not known yet. Whatever depends on it is then `waiting`, and the rest goes on.
Ask = Callable[[Question], Facts | None]
Fate = Literal["to send", "used for speed", "left out", "not sent", "waiting"]
_KINDS = {
    "parking": "a parking clip",
    "time_lapse": "a time-lapse",
    "preview": "a small copy of another",
}


@dataclass(frozen=True)
class CardOptions:
    channel: Channel = "cabin"  # the card's name for the camera that faces the driver
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    only: Collection[str] = ()  # paths that are the cabin's drives, whatever their names say
    stated_zone: str | None = None  # of the camera's clock, as the sender gives it
    vehicle_zone: str | None = None
    local_zone: tzinfo | None = None  # the guess without those; by default this machine's
    alarm: AlarmType | None = None  # of every clip, whatever its name says
    positions: bool = True  # whether they are kept of what is read
    complete: bool = True  # or else more of an alarm's channels may be on their way
    sent: Collection[str] = ()  # paths that went as the cabin's before

    def refusal(self, video: CardVideo) -> str | None:
        if _matches(video.path, self.exclude):
            return "--exclude matches it"
        if self.include and not _matches(video.path, self.include):
            return "no --include matches it"
        return None if self.only else _KINDS.get(video.kind)


@dataclass(frozen=True)
class Planned:
    """One video, and what is to become of it."""

    video: CardVideo
    fate: Fate
    reason: str = ""
    clip: Clip | None = None  # if it is the cabin's, and could be read

    @property
    def path(self) -> str:
        return str(self.video.path)


def plan(paths: Collection[str], ask: Ask, options: CardOptions) -> list[Planned]:
    """In the order of `paths`, which are from the card's top, with forward slashes."""
    files = [PurePosixPath(path) for path in sorted(paths)]
    only = set(map(PurePosixPath, options.only))
    videos = [identify(file, options.alarm) for file in files if is_video(file) or file in only]
    card = _Card(ask, Logs(files))
    early: Collection[CardVideo] = ()
    if only:
        others = [video for video in videos if video.path not in only]
        others = [video for video in others if video.channel or video.lens]
        videos = [replace(video, channel=None) for video in videos if video.path in only]
    else:
        try:
            choice = _choice(videos, card, options)
        except _NotYetError:
            return [Planned(video, "waiting") for video in videos]
        early = () if options.complete else choice.stand_ins
        videos = [choice.settled(video) for video in videos if video not in early]
        others = [v for v in videos if v.channel not in (None, options.channel) and v.is_drive]
    helpers = OtherChannels(others, card.telemetry)
    has_cabin = any(video.channel == options.channel for video in videos)
    found = {v.path: _fate(v, card, helpers, options, has_cabin) for v in videos}
    clips = [each.clip for each in found.values() if each.clip and each.fate == "to send"]
    for clip in dated(clips, options.stated_zone, options.vehicle_zone, options.local_zone):
        found[clip.file.path] = Planned(clip.file, "to send", _why(clip), clip)
        if clip.helper and (helper := found.get(clip.helper)):
            found[clip.helper] = replace(helper, fate="used for speed")
    found |= {video.path: Planned(video, "waiting") for video in early}
    return [found[path] for path in files if path in found]


class _NotYetError(Exception):
    pass


@dataclass(frozen=True)
class _Card:
    ask: Ask
    logs: Logs

    def telemetry(self, path: PurePosixPath) -> Telemetry:
        """With the GPS file beside it, if it has no speed of its own."""
        facts = self._facts(Question("telemetry", str(path)))
        if (told := facts.telemetry) is None:
            raise InputError(facts.error)
        for log in () if told.gps.speeds else self.logs.of(path):
            if speeds := self._facts(Question("log", str(log), str(path))).log:
                return told.with_log(speeds)
        return told

    def faces(self, videos: list[CardVideo]) -> list[float]:
        answers = [self.ask(Question("face", str(video.path))) for video in videos]
        if None in answers:
            raise _NotYetError
        return [facts.face for facts in answers if facts]

    def _facts(self, question: Question) -> Facts:
        if (facts := self.ask(question)) is None:
            raise _NotYetError
        return facts


def _choice(videos: list[CardVideo], card: _Card, options: CardOptions) -> lenses.Choice:
    """A sender who names the channel is taken at their word."""
    if options.channel != "cabin":
        return lenses.Choice()
    chosen = [video for video in videos if not options.refusal(video)]
    return lenses.choose(chosen, card.faces, options.complete, options.sent)


def _fate(
    video: CardVideo, card: _Card, helpers: OtherChannels, options: CardOptions, has_cabin: bool
) -> Planned:
    ours = video.channel in (None, options.channel)
    if refusal := options.refusal(video):
        return Planned(video, "left out", refusal)
    try:
        # With no file of its own, the cabin may be a second track of the road's.
        if not ours and (has_cabin or card.telemetry(video.path).tracks < 2):
            return Planned(video, "left out", f"the {video.channel} camera")
        if (told := card.telemetry(video.path)).gps.time_lapse:
            return Planned(video, "left out", _KINDS["time_lapse"], Clip(video, told))
        return Planned(video, "to send", clip=helpers.complete(video, told))
    except InputError as error:
        return Planned(video, "not sent" if ours else "left out", str(error))
    except _NotYetError:
        return Planned(video, "waiting")


def _why(clip: Clip) -> str:
    source = "GPS" if clip.claims.gps else "the camera's clock"
    when = f"dated by {source}" if clip.started_at else "no sure time, unless its picture shows one"
    cause = f"a {clip.file.alarm} alarm" if clip.file.alarm else f"an {clip.file.kind} clip"
    kind = [cause] * clip.file.is_triggered
    return "; ".join([*kind, when, *["no GPS speed"] * (clip.speeds is None)])


def _matches(path: PurePosixPath, patterns: Sequence[str]) -> bool:
    """Its path on the card, or any folder or name in that, in any letter case."""
    names = str(path).lower(), *(part.lower() for part in path.parts)
    return any(fnmatchcase(n, p.lower().rstrip("/")) for p in patterns for n in names)
