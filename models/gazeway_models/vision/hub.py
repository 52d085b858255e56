"""Fetches and converts the behaviours' models, in a process of its own: that takes a gigabyte.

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
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from filelock import FileLock
from rich.console import Console
from rich.progress import Progress

from gazeway_models.errors import ModelError
from gazeway_models.vision import catalog, download
from gazeway_models.vision.catalog import BEHAVIOUR_MODELS, HubFile, Model

FIRST_PAUSE, LONGEST_PAUSE = 60.0, 3600.0  # seconds between tries in the background
NICENESS = 15
NO_CONVERTER = "An agent takes its models from its server, so run `gazeway models --fetch` there."

log = logging.getLogger(__name__)


def can_convert() -> bool:
    """The agent's own package has no converters."""
    return find_spec("onnx") is not None


def has_all(folder: Path) -> bool:
    return not _missing(folder)


def fetch(folder: Path, *, quietly: bool = False) -> bool:
    """Whether they are there now. Gazeway works without them, so a failure is only logged."""
    if has_all(folder):
        return True
    if not can_convert():
        log.warning("Phones, smoking and belts go unseen. %s", NO_CONVERTER)
        return False
    log.warning(
        "Fetching the models for phones, smoking and belts, 387 MB, once. "
        "GAZEWAY_DETECT=yawns does without them."
    )
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(folder), *["--quiet"] * quietly],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        atexit.register(process.kill)
        cause = process.communicate()[0].strip() or "its process was ended"
        atexit.unregister(process.kill)
    if process.returncode:
        log.warning("No models for phones, smoking and belts (%s): they go unseen.", cause)
    return not process.returncode


@cache
def fetch_in_background(folder: Path) -> None:
    """Tries until it has them. Whatever is watching takes them up as soon as they are there."""

    def keep_trying() -> None:
        pause = FIRST_PAUSE
        while not fetch(folder, quietly=True):
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    Thread(target=keep_trying, daemon=True).start()


def add_from(source: Path, folder: Path) -> list[Model]:
    """Convert the makers' files that lie in `source`. All have one name, so their sizes tell."""
    by_size = {path.stat().st_size: path for path in source.rglob("*.safetensors")}
    found = {m: by_size[m.hub.size] for m in BEHAVIOUR_MODELS if m.hub and m.hub.size in by_size}
    for model, weights in found.items():
        _add(model, weights, folder)
    return list(found)


def _missing(folder: Path) -> list[Model]:
    return [model for model in BEHAVIOUR_MODELS if not (folder / model.filename).is_file()]


def _add(model: Model, weights: Path, folder: Path) -> None:
    # Imported on use: the converters take a second to load, and run once.
    import onnx

    from gazeway_models.vision.convert import from_mobilenet, from_siglip
    from gazeway_models.vision.convert.graph import split

    converters = {
        catalog.MOBILENET: from_mobilenet.convert,
        catalog.SIGLIP: from_siglip.picture_side,
        catalog.SIGLIP_HEAD: from_siglip.picture_head,
    }
    assert model.hub
    model.hub.verify(weights)
    converted = onnx.load_from_string(converters[model](weights))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as partial:
        # With its weights in a file of their own, ONNX Runtime holds them once and not twice.
        graph = Path(partial, model.filename)
        data = graph.with_suffix(".data")
        onnx.save(converted, graph, save_as_external_data=True, location=data.name)
        shutil.copymode(graph, data)
        parts = [graph.with_name(name) for name in model.part_names]
        for path, part in zip(parts, split(converted, len(parts)), strict=True):
            onnx.save(part, path)
        for written in (data, *parts, graph):  # readers take no lock, and look for the graph
            written.replace(folder / written.name)


def url_of(file: HubFile) -> str:
    """On the hub, or on the mirror that its HF_ENDPOINT names."""
    from huggingface_hub import constants, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise ModelError("HF_HUB_OFFLINE is set")
    return hf_hub_url(file.repository, "model.safetensors", revision=file.revision)


def _download(folder: Path, progress: Progress) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".hub.lock"):
        missing = _missing(folder)  # none, if another process was first
        for file in dict.fromkeys(model.hub for model in missing if model.hub):
            partial = folder / f"{file.repository.rpartition('/')[2]}.partial"
            download.parts(url_of(file), file.parts, partial, progress)
            try:
                for model in missing:
                    if model.hub == file:
                        _add(model, partial, folder)
            except ModelError:
                partial.unlink()  # it is damaged, so the next try must not resume it
                raise
            partial.unlink()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        with Progress(console=Console(stderr=True), disable="--quiet" in sys.argv) as shown:
            _download(Path(sys.argv[1]), shown)
    except (ModelError, OSError) as error:
        print(error)
        sys.exit(1)
