"""Fetches the models' files from their makers."""

import subprocess
import sys
import tempfile
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

import httpx
from rich.progress import Progress

from gazeway_models.errors import ModelError

PATIENCE = 5.0  # seconds of silence from a server before giving up on it
MAX_BYTES = 50_000_000


def wheel(requirement: str, title: str, folder: Path, progress: Progress) -> None:
    """Download a wheel without installing it. pip knows the user's index and proxy."""
    # A fixed platform gets the same file, and so the same checksum, on every system.
    command = [sys.executable, "-m", "pip", "download", requirement, "--dest", str(folder)]
    command += ["--no-deps", "--only-binary", ":all:", "--python-version", "3.11"]
    command += ["--platform", "manylinux_2_28_x86_64", "--progress-bar", "raw", "--retries", "2"]
    command += ["--no-input", "--disable-pip-version-check"]
    task = progress.add_task(f"Fetching the {title}", total=None)
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as pip,
    ):
        for line in pip.stdout or ():
            match line.split():
                case ["Progress", done, "of", total]:
                    progress.update(task, completed=int(done), total=int(total) or None)
        if pip.wait():
            errors.seek(0)
            cause = errors.read().strip().rpartition("\n")[2]
            raise ModelError(
                f"pip could not fetch the {title} ({cause}); "
                "on an offline machine, run `gazeway models --from FOLDER`."
            )
    progress.update(task, completed=1, total=1)


def file(url: str, progress: Progress) -> bytes:
    """Download one file, giving up within seconds if nothing arrives."""
    task = progress.add_task(f"Fetching {url.rpartition('/')[2]}", total=None)
    content = bytearray()
    result: Future[None] = Future()

    def read() -> None:
        try:
            with httpx.stream("GET", url, timeout=PATIENCE, follow_redirects=True) as response:
                response.raise_for_status()
                progress.update(task, total=int(response.headers.get("content-length", 0)) or None)
                for piece in response.iter_bytes():
                    content.extend(piece)
                    progress.advance(task, len(piece))
                    if len(content) > MAX_BYTES:
                        break
            result.set_result(None)
        except Exception as error:
            result.set_exception(error)

    # In a thread, as a name look-up can hang for much longer than any socket timeout.
    Thread(target=read, daemon=True).start()
    while True:
        received = len(content)
        try:
            result.result(PATIENCE)
            return bytes(content)
        except (TimeoutError, httpx.HTTPError) as error:
            if result.done() or len(content) == received:
                progress.remove_task(task)
                raise ModelError(f"{httpx.URL(url).host} did not deliver it") from error
