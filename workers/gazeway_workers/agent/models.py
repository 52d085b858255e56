"""Takes the converted models from the agent's own server, and goes on after a break."""

import hashlib
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from threading import Thread
from typing import get_args

from filelock import FileLock

from gazeway_models.errors import GazewayError, ModelError
from gazeway_models.vision import catalog, hub
from gazeway_models.vision.cache import GEOMETRY, ModelCache, ModelFiles
from gazeway_models.vision.runtime import InParts, Network, OnnxNetwork
from gazeway_workers.agent.messages import ModelFile
from gazeway_workers.client import PART_BYTES, Api, AwayError
from gazeway_workers.settings import Backend, WorkerSettings

log = logging.getLogger(__name__)


def fetch_models(api: Api, settings: WorkerSettings, live: bool) -> dict[Backend, ModelFiles]:
    """What the server lacks comes from its maker, if the converters are installed.

    A camera's alerts must not wait for the large model, but a file is seen only once.
    """
    cache = settings.models()
    small = [*catalog.FACE_MODELS, *[catalog.GAZE] * (settings.gaze_model != GEOMETRY)]
    _try_to_take(api, cache, small if live else [*small, *catalog.TEXT_MODELS])
    files = {backend: settings.estimator(backend) for backend in get_args(Backend)}
    cache.fetch_face_models()
    if not live:
        cache.fetch_text_models()
    if files["onnx"].behaviours and live:
        Thread(target=_keep_trying, args=(api, cache), daemon=True).start()
    elif files["onnx"].behaviours:
        _try_to_take(api, cache, catalog.BEHAVIOUR_MODELS)
        hub.fetch(cache.folder)
    return files


def load_behaviour_network(path: Path, *, coarse: bool = False) -> Network:
    """A vehicle is short of memory, and seldom asks the large model."""
    if path.name == catalog.SIGLIP.filename:
        return InParts([path.with_name(name) for name in catalog.SIGLIP.part_names])
    return OnnxNetwork(path)


def take(api: Api, cache: ModelCache, models: Sequence[catalog.Model]) -> None:
    """Those that are missing here and that the server has. Only our own names are ever written."""
    if all(map(cache.has, models)):
        return
    offered = map(ModelFile.model_validate, api.call("GET", "/models", "items")["items"])
    by_name = {file.name: file for file in offered}
    cache.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(cache.folder / ".download.lock"):
        for model in models:
            for name in () if cache.has(model) else model.filenames:
                if name in by_name and not (cache.folder / name).is_file():
                    _download(api, by_name[name], cache.folder)


def _try_to_take(api: Api, cache: ModelCache, models: Sequence[catalog.Model]) -> bool:
    try:
        take(api, cache, models)
    except GazewayError as error:
        log.warning("The server did not deliver its models: %s", error)
        return not isinstance(error, AwayError)
    return True


def _keep_trying(api: Api, cache: ModelCache) -> None:
    """A server that is out of reach is waited for: the makers' files are four times as large."""
    while not _try_to_take(api, cache, catalog.BEHAVIOUR_MODELS):
        time.sleep(hub.FIRST_PAUSE)
    while not hub.fetch(cache.folder, quietly=True):
        time.sleep(hub.LONGEST_PAUSE)
        _try_to_take(api, cache, catalog.BEHAVIOUR_MODELS)


def _download(api: Api, file: ModelFile, folder: Path) -> None:
    partial = folder / f"{file.name}.taken"
    with partial.open("a+b") as sink:
        while (at := sink.tell()) < file.size:
            wanted = {"Range": f"bytes={at}-{min(at + PART_BYTES, file.size) - 1}"}
            answer = api.request("GET", f"/models/{file.name}", headers=wanted)
            if answer.status_code != 206 or not answer.content:
                raise AwayError(f"{api.host} did not send a part of {file.name}.")
            sink.write(answer.content)
        sink.seek(0)
        whole = hashlib.file_digest(sink, "sha256").hexdigest() == file.sha256
    if not whole:
        partial.unlink()
        raise ModelError(f"{file.name} came damaged.")
    partial.replace(folder / file.name)
