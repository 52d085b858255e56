"""Fetches and converts the phone model, in a process of its own: that takes a gigabyte of memory.

Run as a module, with the model cache's folder, it is that process.
"""

import atexit
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from threading import Thread

from filelock import FileLock

from gazeway_models.errors import ModelError
from gazeway_models.vision.captions import CAPTIONS
from gazeway_models.vision.catalog import PHONE, PHONE_REPOSITORY, PHONE_REVISION
from gazeway_models.vision.download import PATIENCE

FIRST_PAUSE, LONGEST_PAUSE = 60.0, 3600.0  # seconds between tries in the background
NICENESS = 15

log = logging.getLogger(__name__)


def fetch(folder: Path, *, quietly: bool = False) -> bool:
    """Whether it is there now. Gazeway works without it, so a failure is only logged."""
    if (folder / PHONE.filename).is_file():
        return True
    log.warning("Fetching the phone model, 813 MB, once. GAZEWAY_DETECT=yawns does without it.")
    quiet = {"HF_HUB_DISABLE_PROGRESS_BARS": "1"} if quietly else {}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(folder)],
        env=os.environ | quiet | {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_VERBOSITY": "error"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        atexit.register(process.kill)
        cause = process.communicate()[0].strip() or "its process was ended"
        atexit.unregister(process.kill)
    if process.returncode:
        log.warning("No phone model (%s): phones go unseen.", cause)
    return not process.returncode


@cache
def fetch_in_background(folder: Path) -> None:
    """Tries until it has it. Whatever is watching takes it up as soon as it is there."""

    def keep_trying() -> None:
        pause = FIRST_PAUSE
        while not fetch(folder, quietly=True):
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    Thread(target=keep_trying, daemon=True).start()


def add_from(source: Path, folder: Path) -> None:
    """`source` holds the maker's files."""
    # Imported on use: the converter takes a second to load, and runs once.
    import onnx

    from gazeway_models.vision.convert import from_siglip

    for file in PHONE.sources:
        file.verify(source / file.name)
    weights, vocabulary = (source / file.name for file in PHONE.sources)
    model = onnx.load_from_string(from_siglip.convert(weights, vocabulary, CAPTIONS))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as partial:
        # With its weights in a file of their own, ONNX Runtime holds them once and not twice.
        graph = Path(partial, PHONE.filename)
        data = graph.with_suffix(".data")
        onnx.save(model, graph, save_as_external_data=True, location=data.name)
        shutil.copymode(graph, data)
        for written in (data, graph):  # readers take no lock, and look for the graph
            written.replace(folder / written.name)


def _download(folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".phone.lock"):
        if (folder / PHONE.filename).is_file():  # another process was first
            return
        # A download retries for half a minute, which an offline machine would wait on each run.
        url = hf_hub_url(PHONE_REPOSITORY, PHONE.sources[-1].name, revision=PHONE_REVISION)
        get_hf_file_metadata(url, token=False, timeout=PATIENCE)
        files = folder / ".phone-download"
        shutil.rmtree(files, ignore_errors=True)  # what a killed process left
        try:
            for file in PHONE.sources:
                hf_hub_download(
                    PHONE_REPOSITORY,
                    file.name,
                    revision=PHONE_REVISION,
                    local_dir=files,
                    token=False,
                )
            add_from(files, folder)
        finally:
            shutil.rmtree(files, ignore_errors=True)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        _download(Path(sys.argv[1]))
    except Exception as error:  # the hub's errors share no base class
        print(error if isinstance(error, ModelError | PermissionError) else type(error).__name__)
        sys.exit(1)
