"""The folder beside the output that lets an unfinished run go on. It holds faces."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from gazeway_models.errors import InputError

CHECKPOINT = "checkpoint.pt"
_FINGERPRINT, _LOCK = "fingerprint.txt", "lock"
# Only these are ever deleted, whatever else someone keeps in the folder.
_OURS = (
    *(CHECKPOINT, "checkpoint.partial", _FINGERPRINT),
    *("people.npy", "partial.npy", "labels.npy", "crops.bin"),
)


def folder_for(out: Path) -> Path:
    return out.with_name(f"{out.name}.training")


@contextmanager
def workspace(out: Path, fingerprint: str, resume: bool) -> Iterator[Path]:
    """It is removed at the end, unless the run was cut short with work worth keeping."""
    folder = folder_for(out)
    if resume and not (folder / _FINGERPRINT).is_file():
        raise InputError(f"There is no unfinished run in {folder}: leave out --resume.")
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is training {out.name} now.") from error
    finished = False
    try:
        with lock:
            _claim(folder, fingerprint, resume)
            yield folder
            finished = True
    finally:
        if finished or not _has_work(folder):
            for name in (*_OURS, _LOCK):
                (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                folder.rmdir()


def _claim(folder: Path, fingerprint: str, resume: bool) -> None:
    mark = folder / _FINGERPRINT
    if not _has_work(folder):
        mark.write_text(fingerprint)
    elif not mark.is_file() or mark.read_text() != fingerprint:
        raise InputError(
            f"The unfinished run in {folder} had other inputs or options: "
            "repeat those with --resume, or delete that folder."
        )
    elif not resume:
        raise InputError(f"An unfinished run lies in {folder}: add --resume, or delete it.")


def _has_work(folder: Path) -> bool:
    return (folder / "people.npy").is_file()
