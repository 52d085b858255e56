"""Finds the GPS files that belong to a clip, by their names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from gazeway_models.files.clip_names import time_in_name

SUFFIXES = (".gps", ".nmea", ".nma", ".gpx")
# A 70mai writes one log for all its clips, at the top of its card: up to two folders above them.
SHARED_SUFFIX, SHARED_FOLDERS = ".txt", (".", "..", "../..")
_70MAI_CLIP = re.compile(r"[A-Z]{2}\d{8}-\d{6}-")


def has_shared_log(name: str) -> bool:
    return bool(_70MAI_CLIP.match(name))


class Logs:
    def __init__(self, paths: Iterable[PurePosixPath]) -> None:
        self._by_name = defaultdict[tuple[PurePosixPath, object], list[PurePosixPath]](list)
        self._shared = defaultdict[str, list[PurePosixPath]](list)
        for path in sorted(path for path in paths if not path.name.startswith(".")):
            if path.suffix.lower() == SHARED_SUFFIX:
                self._shared[str(path.parent)].append(path)
            elif path.suffix.lower() in SUFFIXES:
                for key in _keys(path):
                    self._by_name[key].append(path)

    def of(self, clip: PurePosixPath) -> list[PurePosixPath]:
        """Those in its folder with its name or its time, and then any that it shares."""
        logs = sorted({log for key in _keys(clip) for log in self._by_name.get(key, ())})
        for above in SHARED_FOLDERS if has_shared_log(clip.name) else ():
            logs += self._shared.get(posixpath.normpath(clip.parent / above), ())
        return logs


def _keys(path: PurePosixPath) -> list[tuple[PurePosixPath, object]]:
    return [(path.parent, key) for key in (path.stem.lower(), time_in_name(path.name)) if key]
