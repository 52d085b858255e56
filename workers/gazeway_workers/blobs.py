"""Where uploads wait for their workers: a folder, or S3."""

import asyncio
import io
import os
from collections.abc import AsyncIterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import obstore
from obstore.store import LocalStore, from_url

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer
    from obstore.store import ObjectStore

READ_SIZE = 1 << 20


class Blobs:
    def __init__(self, place: str | Path) -> None:
        self._store: ObjectStore
        self._folder = place if isinstance(place, Path) else None
        if isinstance(place, Path):
            place.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = LocalStore(place)
        else:
            self._store = from_url(place)

    async def put(self, key: str, pieces: AsyncIterable[bytes]) -> None:
        """The blob appears whole or not at all."""
        await obstore.put_async(self._store, key, pieces, max_concurrency=2)
        if self._folder:  # the caller is about to promise that it is safe
            await asyncio.to_thread(_flush, self._folder / key)

    def open(self, key: str) -> BinaryIO:
        return io.BufferedReader(_Ranges(self._store, key), READ_SIZE)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            obstore.delete(self._store, key)
        # A process killed during `put` leaves the blob's first part, which the store hides.
        for partial in self._folder.glob(f"{key}#*") if self._folder else ():
            partial.unlink(missing_ok=True)

    def check(self) -> None:
        """Raise if the store cannot be written to."""
        obstore.put(self._store, "ready", b"ready")


def _flush(path: Path) -> None:
    for target in (path, path.parent) if os.name == "posix" else ():
        descriptor = os.open(target, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class _Ranges(io.RawIOBase):
    """A blob as a file, so that a worker fetches only the part that it decodes."""

    def __init__(self, store: "ObjectStore", key: str) -> None:
        self._store, self._key = store, key
        self._size = obstore.head(store, key)["size"]
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        length = max(0, min(len(view), self._size - self._position))
        if length:
            part = obstore.get_range(self._store, self._key, start=self._position, length=length)
            view[:length] = memoryview(part)
            self._position += length
        return length
