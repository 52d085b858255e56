"""Lets a worker with a GPU run the large model, in batches, for every worker on its Redis.

A question that gets no answer in time is worked out on the asker's own core, as all are by default.
"""

import base64
import logging
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Event

import numpy as np
from safetensors.numpy import load, save

from gazeway_models.errors import ModelError
from gazeway_models.vision import catalog
from gazeway_models.vision.runtime import GPU_BATCHES, Arrays, Network, OnnxNetwork
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.server import RedisClient

# A question is a crop of a driver's face, so it expires in seconds.
QUESTIONS = f"gazeway:large:{catalog.SIGLIP.filename}"
OFFER = f"{QUESTIONS}:offered"
PATIENCE = 2  # seconds: several times what a slow core would take itself
POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def load_behaviour_network(url: str, path: Path, *, coarse: bool = False) -> Network:
    return _Asking(url, path) if path.name == catalog.SIGLIP.filename else OnnxNetwork(path)


class _Asking(Network):
    def __init__(self, url: str, path: Path) -> None:
        self._redis, self._path = RedisClient(url), path

    @cached_property
    def _own(self) -> Network:
        return OnnxNetwork(self._path)

    def run(self, batch: Arrays) -> Arrays:
        with suppress(QueueUnavailableError), self._redis.use() as client:
            if client.exists(OFFER):
                reply = f"{QUESTIONS}:{uuid.uuid4().hex}"
                asking = client.pipeline().rpush(QUESTIONS, f"{reply} {_packed(batch)}")
                asking.expire(QUESTIONS, PATIENCE).execute()
                for _ in range(PATIENCE):  # in steps, which a socket's timeout outlasts
                    if answer := client.blpop([reply], 1):
                        return _unpacked(answer[1])
        return self._own.run(batch)


def answer_questions(url: str, path: Path, load: Callable[[Path], Network], stop: Event) -> None:
    """From when the model's file is there, which may take a download."""
    while not path.is_file():
        if stop.wait(1):
            return
    try:
        network, redis = load(path), RedisClient(url)
        while not stop.is_set():
            try:
                _answer_some(redis, network)
            except QueueUnavailableError:  # the loop for clips logs it
                stop.wait(PATIENCE)
    except ModelError as error:
        log.warning("%s Each worker runs the large model on its own core.", error)


def _answer_some(redis: RedisClient, network: Network) -> None:
    """No question waits for company: those that come during one batch make up the next."""
    with redis.use() as client:
        client.set(OFFER, 1, ex=PATIENCE)
        if (first := client.blpop([QUESTIONS], POLL_SECONDS)) is None:
            return
        texts = [first[1], *(client.lpop(QUESTIONS, GPU_BATCHES[-1] - 1) or ())]
        replies, packed = zip(*(text.split() for text in texts), strict=True)
        images = [_unpacked(text)["image"] for text in packed]
        found, answers = network.run({"image": np.concatenate(images)}), client.pipeline()
        for place, reply in enumerate(replies):
            own = {name: values[place : place + 1] for name, values in found.items()}
            answers.rpush(reply, _packed(own)).expire(reply, PATIENCE)
        answers.execute()


def _packed(arrays: Arrays) -> str:
    return base64.b64encode(save({k: np.ascontiguousarray(x) for k, x in arrays.items()})).decode()


def _unpacked(text: str) -> Arrays:
    return load(base64.b64decode(text))
