"""Where uploads wait for their workers: a folder, or S3."""

import asyncio
import io
import os
import uuid
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

import obstore
from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, from_url

from gazeway_models.errors import GazewayError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer
    from obstore.store import ObjectStore, RetryConfig

READ_SIZE = 1 << 20
CHECK_SECONDS = 3  # within an orchestrator's probe
# For how long a failed request to S3 is tried again.
WRITE_SECONDS = 5  # the sender can try again
READ_SECONDS = 20  # after that, the job is sent again later
STORE_ID = "store-id"  # a blob by which a worker knows that it sees the gateway's store

T = TypeVar("T")


class StoreUnavailableError(Exception):
    """The store cannot be used just now. The message names no place, so a fleet may read it."""


class Blobs:
    def __init__(self, place: str | Path) -> None:
        if isinstance(place, str) and place.startswith("file:///"):
            place = Path(url2pathname(urlsplit(place).path))
        self._folder = place if isinstance(place, Path) else None
        self._writer = _store(place, WRITE_SECONDS)
        self._reader = _store(place, READ_SECONDS)
        self._checker = _store(place, 0)

    async def put(self, key: str, pieces: AsyncIterable[bytes]) -> None:
        """If this raises, the blob is not there."""
        if self._folder:
            await obstore.put_async(self._writer, key, pieces, max_concurrency=2)
            # The caller is about to promise that it is safe.
            await asyncio.to_thread(_flush, self._folder / key)
        else:
            await self._put_in_parts(key, pieces)

    def open(self, key: str) -> BinaryIO:
        return io.BufferedReader(_Ranges(self._reader, key), READ_SIZE)

    @contextmanager
    def reading(self, key: str) -> Iterator[BinaryIO]:
        """Raises the store's fault, even if a decoder took it for damage or the file's end."""
        ranges = _Ranges(self._reader, key)
        try:
            with io.BufferedReader(ranges, READ_SIZE) as file:
                yield file
        finally:
            if ranges.failure:
                raise ranges.failure

    def path_of(self, key: str) -> Path | None:
        """None for one in S3."""
        return self._folder and self._folder / key

    def has(self, key: str) -> bool:
        with suppress(FileNotFoundError):
            return bool(_briefly(lambda: obstore.head_async(self._checker, key)))
        return False

    def delete(self, key: str) -> None:
        with _reaching(), suppress(FileNotFoundError):
            obstore.delete(self._writer, key)
        # A process killed during `put` leaves the blob's first part, which the store hides.
        for partial in self._folder.glob(f"{key}#*") if self._folder else ():
            partial.unlink(missing_ok=True)

    def store_id(self) -> str | None:
        """None if no gateway has used this store."""

        async def read() -> str:
            found = await obstore.get_async(self._checker, STORE_ID)
            return bytes(await found.bytes_async()).decode(errors="replace")

        with suppress(FileNotFoundError):
            return _briefly(read)
        return None

    def check(self) -> str:
        """The store's id, made on first use. Raises if the store cannot be written to."""
        store_id = self.store_id() or uuid.uuid4().hex
        try:
            _briefly(lambda: obstore.put_async(self._checker, STORE_ID, store_id.encode()))
        except FileNotFoundError as error:
            raise StoreUnavailableError("The blob store's bucket does not exist.") from error
        return store_id

    async def _put_in_parts(self, key: str, pieces: AsyncIterable[bytes]) -> None:
        """An upload whose source fails is finished, and then deleted.

        obstore would abort it, but a part that is still in flight then stays, out of sight.
        """
        failures: list[Exception] = []

        async def until_failure() -> AsyncIterator[bytes]:
            try:
                async for piece in pieces:
                    yield piece
            except Exception as error:
                failures.append(error)

        await obstore.put_async(self._writer, key, until_failure(), max_concurrency=2)
        if failures:
            await asyncio.to_thread(self.delete, key)
            raise failures[0]


def _store(place: str | Path, patience: float) -> "ObjectStore":
    if isinstance(place, Path):
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        return LocalStore(place)
    endpoint = os.environ.get("AWS_ENDPOINT") or os.environ.get("AWS_ENDPOINT_URL", "")
    if endpoint.startswith("http:") and "AWS_ALLOW_HTTP" not in os.environ:
        # Each request would fail with no more than "builder error".
        raise GazewayError("An S3 endpoint without TLS needs AWS_ALLOW_HTTP=true.")
    retries: RetryConfig = {
        "max_retries": 1000,
        "retry_timeout": timedelta(seconds=patience),
        "backoff": {"init_backoff": timedelta(seconds=0.1), "max_backoff": timedelta(seconds=2)},
    }
    try:
        # Any client_options would replace those from the environment, such as AWS_ALLOW_HTTP.
        return from_url(place, retry_config=retries)
    except (ValueError, BaseError) as error:
        cause = str(error).partition("\n")[0]
        raise GazewayError(
            f"GAZEWAY_STORAGE_URL must be file:///FOLDER or s3://BUCKET/PREFIX ({cause})."
        ) from error


def _flush(path: Path) -> None:
    for target in (path, path.parent) if os.name == "posix" else ():
        descriptor = os.open(target, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except (PermissionDeniedError, UnauthenticatedError, PermissionError) as error:
        raise StoreUnavailableError("The blob store denies access.") from error
    except (BaseError, OSError) as error:
        raise StoreUnavailableError("The blob store cannot be reached.") from error


def _briefly(request: Callable[[], Awaitable[T]]) -> T:
    async def within_limit() -> T:
        async with asyncio.timeout(CHECK_SECONDS):
            return await request()

    with _reaching():
        return asyncio.run(within_limit())


class _Ranges(io.RawIOBase):
    """A blob as a file, so that a worker fetches only the part that it decodes."""

    def __init__(self, store: "ObjectStore", key: str) -> None:
        self._store, self._key = store, key
        with _reaching():
            self._size = obstore.head(store, key)["size"]
        self._position = 0
        self.failure: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readall(self) -> bytes:
        """In one request, where the base class would make one for each 8 KB."""
        return self.read(max(0, self._size - self._position)) or b""

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        length = max(0, min(len(view), self._size - self._position))
        if length:
            try:
                with _reaching():
                    part = obstore.get_range(
                        self._store, self._key, start=self._position, length=length
                    )
            except (StoreUnavailableError, FileNotFoundError) as error:
                self.failure = error
                raise
            view[:length] = memoryview(part)
            self._position += length
        return length
