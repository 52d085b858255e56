"""The kind of an alarm, where a clip's name or folder says it in so many words."""

import re
from pathlib import PurePosixPath

from gazeway_models.alarms import AlarmType
from gazeway_models.files.clip_names import time_in_name

# An alarm's attachment under T/JSATL 12, which recorders that speak JT/T 808 follow:
# 02 for video, the channel, the alarm's code, a count, and the alarm's own number.
ATTACHMENT = re.compile(r"(?:^|_)02_(?P<channel>\d\d?)_(?P<code>6\d\w\w)_(?:\d\d?_)?(?P<id>[^_]+)")
_CODES: dict[str, AlarmType] = {
    "6501": "fatigue",
    "6502": "phone",
    "6503": "smoking",
    "6504": "distraction",
}
_WORDS: dict[AlarmType, str] = {
    "phone": "((cell|mobile) ?)?phone( ?(calls?|use|usage))?|calling|phoning|[接打]+电话",
    "smoking": "smoking|smoke|cigarette|[抽吸]烟",
    "seat_belt": "((no|without) ?)?(seat|safety) ?belt( unfastened)?|no ?belt|(未系)?安全带",
    "fatigue": "fatigued?|drowsy|drowsiness|eyes? ?clos(ed|ure)|closed ?eyes?|疲劳(驾驶)?|闭眼",
    "yawn": "yawn(s|ing)?|打?哈欠",
    "distraction": "distract(ed|ion)|分[神心](驾驶)?",
}
_FILLERS = re.compile(r"\b(alarms?|alerts?|warnings?|events?|dms|dsm|driver|driving|using)\b|报警")
_DENIAL = re.compile(r"\b(no|non|not|without)\b")


def alarm_named(path: PurePosixPath) -> AlarmType | None:
    """The name comes first, and then the nearest folder that is called by a kind and no more.

    Only a recorder's name counts, which has a time. A person's `my phone.mp4` claims nothing.
    """
    if attachment := ATTACHMENT.search(path.stem):
        return _CODES.get(attachment["code"])
    name = _words(path.stem) if time_in_name(path.name) else ""
    if found := [kind for kind, words in _WORDS.items() if re.search(rf"\b({words})\b", name)]:
        denied = _DENIAL.search(re.sub(_WORDS[found[0]], "", name))
        return None if denied or len(found) > 1 else found[0]
    for folder in map(_words, reversed(path.parent.parts)):
        for kind, words in _WORDS.items():
            if re.fullmatch(words, folder):
                return kind
    return None


def _words(name: str) -> str:
    """`02_DSM-PhoneCall` gives `phone call`."""
    spaced = re.sub(r"[\W\d_]|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return " ".join(_FILLERS.sub(" ", spaced).split())
