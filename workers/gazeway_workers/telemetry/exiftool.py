"""Finds or fetches ExifTool, and runs it. It knows about a hundred cameras' layouts of GPS."""

import hashlib
import io
import logging
import os
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

from filelock import FileLock
from rich.progress import Progress

from gazeway_models.errors import GazewayError, ModelError
from gazeway_models.vision import download
from gazeway_workers.settings import WorkerSettings

DEBIAN_PACKAGE = "libimage-exiftool-perl"
RELEASE = "https://github.com/exiftool/exiftool/archive/refs/tags/13.54.tar.gz"
RELEASE_SHA256 = "3ff62ee9b76ea2f1d2edea8b2a90405525188bad0c36b5dbb77c5bdcb36f30a0"
PATIENCE = 100.0  # seconds, within the silence after which a worker counts as hung
RETRY_SECONDS = 3600.0
MISSING = "GPS in the video was not read, since ExifTool is missing: install `exiftool`."
FAILED = "GPS in the video was not read, since ExifTool failed; the log has the details."

log = logging.getLogger(__name__)


class ExifToolError(GazewayError):
    pass


def run(path: Path, *options: str) -> bytes:
    if (program := command()) is None:
        raise ExifToolError(MISSING)
    # No user's configuration, and no zone of this machine in the times that it works out.
    arguments = [*program, "-config", "", "-api", "LargeFileSupport=1", *options]
    try:
        done = subprocess.run(
            [*arguments, str(path.absolute())],
            capture_output=True,
            timeout=PATIENCE,
            env=os.environ | {"TZ": "UTC", "LC_ALL": "C"},
        )
    except subprocess.TimeoutExpired as error:
        raise ExifToolError("GPS in the video was not read, since that took too long.") from error
    except OSError as error:
        log.warning("ExifTool cannot be started: %s", error)
        raise ExifToolError(FAILED) from error
    if done.returncode:  # a file with no GPS is no error to it
        cause = done.stderr.decode(errors="replace").strip()[-300:]
        log.warning("ExifTool ended with the status %d. %s", done.returncode, cause)
        raise ExifToolError(FAILED)
    return done.stdout


def command() -> list[str] | None:
    """The system's, or else a copy beside the models, which needs no root and only Perl."""
    if installed := shutil.which("exiftool"):
        return [installed]
    folder, perl = WorkerSettings().model_dir.expanduser() / "exiftool", shutil.which("perl")
    try:
        if perl and not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_name(".exiftool.lock")):
                _fetch(folder)
    except (OSError, subprocess.SubprocessError, ModelError) as error:
        log.warning("ExifTool could not be fetched (%s). Install it to read GPS.", error)
    return [perl, str(folder / "exiftool")] if perl and folder.is_dir() else None


def _fetch(folder: Path) -> None:
    tried = folder.with_name(".exiftool.tried")  # so that a machine with no network waits only once
    if folder.is_dir() or (tried.exists() and time.time() - tried.stat().st_mtime < RETRY_SECONDS):
        return
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            unpack = _from_debian if shutil.which("apt-get") else _from_its_maker
            unpack(Path(name)).rename(folder)
    except Exception:
        tried.touch()
        raise


def _from_debian(scratch: Path) -> Path:
    """With package lists of its own, since the system's may be missing or only root's to renew."""
    (scratch / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}"]
    apt += ["-oAcquire::Retries=0", "-oAcquire::http::Timeout=5", "-oAcquire::Languages=none"]

    def call(*arguments: str | Path) -> None:
        subprocess.run(arguments, cwd=scratch, check=True, capture_output=True, timeout=PATIENCE)

    call(*apt, "update")
    call(*apt, "download", DEBIAN_PACKAGE)
    call("dpkg-deb", "--extract", *scratch.glob("*.deb"), scratch)
    (scratch / "usr/share/perl5").rename(scratch / "usr/bin/lib")
    return scratch / "usr/bin"


def _from_its_maker(scratch: Path) -> Path:
    content = download.file(RELEASE, Progress(disable=True))
    if hashlib.sha256(content).hexdigest() != RELEASE_SHA256:
        raise ModelError("its checksum is wrong")
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        archive.extractall(scratch, filter="data")
    return next(scratch.iterdir())
