"""Where a card's files lie: on this machine, or in a bucket."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from stat import S_ISREG
from typing import Protocol

from gazeway_models.errors import InputError
from gazeway_workers.blobs import Blobs
from gazeway_workers.cards import logs
from gazeway_workers.video import outline
from gazeway_workers.video.container import SUFFIXES

Stamp = tuple[int, float]  # a file's size and time, which change when it does
Listing = dict[str, Stamp]  # by each file's path on the card
SMALL = 2**21  # bytes that are quicker to fetch whole than in ranges
_WANTED = (*SUFFIXES, *logs.SUFFIXES, logs.SHARED_SUFFIX)


class Place(Protocol):
    @property
    def single(self) -> str | None:
        """The name of the one clip that it is, unless it is a folder."""

    def listing(self) -> Listing:
        """Of the videos and GPS files."""

    def subfolders(self) -> Iterator[tuple[str, Listing]]:
        """Each one's listing, one at a time. Files that lie in none come under an empty name."""

    def inside(self, name: str) -> "Place": ...

    def file(self, path: str, pictures: bool = True) -> AbstractContextManager[Path]:
        """On this machine, for as long as it is needed. It may lack `pictures` that are not."""


def place_at(address: str) -> Place:
    return Bucket(Blobs(address)) if address.startswith("s3://") else Disk(Path(address))


class Disk:
    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def single(self) -> str | None:
        return None if self._path.is_dir() else self._path.name

    @property
    def top(self) -> Path:
        return self._path.parent if self.single else self._path

    def listing(self) -> Listing:
        self._path.stat()
        top, single = self.top, self.single
        paths = [*_files(str(top), "", deep=not single), *filter(None, [single])]
        if any(logs.has_shared_log(path.rpartition("/")[2]) for path in paths):
            for above in logs.SHARED_FOLDERS[1:]:
                paths += [f"{above}/{f.name}" for f in (top / above).glob(f"*{logs.SHARED_SUFFIX}")]
        found = {}
        for path in paths:
            with suppress(FileNotFoundError):  # a recorder has made room
                # With no Path for each, which would take most of an idle scan.
                if S_ISREG((status := os.stat(f"{top}/{path}")).st_mode):  # noqa: PTH116
                    found[path] = _stamp(path, status.st_size, status.st_mtime, single)
        return found

    def subfolders(self) -> Iterator[tuple[str, Listing]]:
        yield "", dict.fromkeys(_files(str(self._path), "", deep=False), (0, 0.0))
        for folder in sorted(filter(Path.is_dir, self._path.iterdir())):
            try:
                listing = Disk(folder).listing()
            except OSError:  # it is then tried by itself, and fails alone
                listing = {}
            yield folder.name, listing

    def inside(self, name: str) -> "Disk":
        return Disk(self._path / name)

    def file(self, path: str, pictures: bool = True) -> AbstractContextManager[Path]:
        return nullcontext(self.top / path)


class Bucket:
    single = None

    def __init__(self, blobs: Blobs, prefix: str = "") -> None:
        self._blobs, self._prefix = blobs, prefix

    def listing(self) -> Listing:
        return dict(self._objects())

    def subfolders(self) -> Iterator[tuple[str, Listing]]:
        """From one listing of them all, which comes in the order of the keys."""
        for name, objects in groupby(self._objects(), lambda o: o[0][: o[0].find("/") + 1]):
            yield name.rstrip("/"), {path.removeprefix(name): stamp for path, stamp in objects}

    def inside(self, name: str) -> "Bucket":
        return Bucket(self._blobs, f"{self._prefix}{name}/")

    @contextmanager
    def file(self, path: str, pictures: bool = True) -> Iterator[Path]:
        key = self._prefix + path
        with self._blobs.reading(key) as file:
            ranges = [(0, size := file.seek(0, os.SEEK_END))]
            with suppress(InputError):  # its reader then says why it is no video
                ranges = ranges if pictures or size < SMALL else outline.outline(file)
        read = partial(self._blobs.read, key)
        blocks = ((start, read(start, end)) for start, end in outline.blocks_of(ranges))
        with outline.with_holes(size, blocks) as copy:
            yield copy

    def _objects(self) -> Iterator[tuple[str, Stamp]]:
        for key, size, changed in self._blobs.listing(self._prefix):
            if key.lower().endswith(_WANTED):
                yield key.removeprefix(self._prefix), _stamp(key, size, changed, None)


def _files(folder: str, prefix: str, deep: bool) -> Iterator[str]:
    with os.scandir(folder) as scan:
        entries = list(scan)
    for entry in entries:
        if not entry.is_dir(follow_symlinks=False):
            if entry.name.lower().endswith(_WANTED):
                yield prefix + entry.name
        elif deep:
            with suppress(PermissionError, FileNotFoundError):  # such as a system's own folder
                yield from _files(entry.path, f"{prefix}{entry.name}/", deep)


def _stamp(path: str, size: int, changed: float, single: str | None) -> Stamp:
    """A shared log never stops growing, but has said all of a clip that is closed."""
    is_shared_log = path.lower().endswith(logs.SHARED_SUFFIX) and path != single
    return (0, 0.0) if is_shared_log else (size, changed)
