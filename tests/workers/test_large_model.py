"""One worker answers the large model's questions for others, through a real Redis."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import onnx
import pytest
import redis

from gazeway_models.vision import catalog, runtime
from gazeway_models.vision.runtime import Network, OnnxNetwork
from gazeway_workers.agent.models import load_behaviour_network
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker import large_model
from tests.support.servers import eventually

IMAGES = np.random.default_rng(0).integers(0, 255, (3, 224, 224), np.uint8)


@pytest.fixture(scope="module")
def path():
    return WorkerSettings(detect="all").fetch_models("onnx").path(catalog.SIGLIP)


def operators(path):
    return Counter(node.op_type for node in onnx.load(path, load_external_data=False).graph.node)


def test_its_products_are_floats_for_cuda_and_bytes_on_a_cpu(path, tmp_path):
    options = runtime.onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(as_run := tmp_path / "cpu.onnx")
    runtime.onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    assert not [name for name in operators(path) if "Integer" in name]  # CUDA has no kernel
    fused = operators(as_run)
    assert fused["MatMulIntegerToFloat"] > 70 and not fused["DequantizeLinear"]


def test_a_gpu_gives_the_cpus_answers(path):
    if not runtime.uses_cuda("auto", path.with_name(catalog.NEAR_DETECTOR.filename)):
        pytest.skip("there is no usable GPU")
    ours, its = (OnnxNetwork(path, cuda=c).run({"image": IMAGES})["values"] for c in (False, True))
    assert np.corrcoef(ours.ravel(), its.ravel())[0, 1] > 0.99


def test_an_agent_gets_the_same_answer_from_its_parts(path):
    in_parts, whole = load_behaviour_network(path), OnnxNetwork(path)
    assert isinstance(in_parts, runtime.InParts)
    ours, its = (network(image=IMAGES[0]) for network in (in_parts, whole))
    for name in ("values", "logits"):
        np.testing.assert_allclose(ours[name], its[name], atol=1e-4)


class Gated(Network):
    def __init__(self, path):
        self.network, self.sizes, self.gate = OnnxNetwork(path), [], Event()

    def run(self, batch):
        self.sizes.append(len(batch["image"]))
        self.gate.wait(60)
        return self.network.run(batch)


def test_questions_that_wait_are_answered_in_one_batch(redis_url, path, monkeypatch):
    monkeypatch.setattr(large_model, "PATIENCE", 16)
    monkeypatch.setattr(large_model, "POLL_SECONDS", 0.1)
    gated, stop, client = Gated(path), Event(), redis.Redis.from_url(redis_url)
    asking = large_model.load_behaviour_network(redis_url, path)
    with ThreadPoolExecutor(4) as pool:
        pool.submit(large_model.answer_questions, redis_url, path, lambda _: gated, stop)
        try:
            eventually(client.keys)
            answers = [pool.submit(asking, image=IMAGES[0])]
            eventually(lambda: gated.sizes)
            answers += [pool.submit(asking, image=image) for image in IMAGES[1:]]
            eventually(lambda: client.llen(large_model.QUESTIONS) == 2)
            gated.gate.set()
            values = [answer.result()["values"] for answer in answers]
        finally:
            gated.gate.set()
            stop.set()
    assert gated.sizes == [1, 2]
    np.testing.assert_allclose(values, gated.network.run({"image": IMAGES})["values"], atol=0.02)


def test_with_no_answer_it_runs_on_its_own_core(redis_url, path, monkeypatch):
    monkeypatch.setattr(large_model, "PATIENCE", 1)
    asking, client = large_model.load_behaviour_network(redis_url, path), redis.from_url(redis_url)
    alone = asking(image=IMAGES[0])["values"]
    assert not client.keys()
    client.set(large_model.OFFER, 1)  # by a worker that has died since
    np.testing.assert_array_equal(asking(image=IMAGES[0])["values"], alone)
    eventually(lambda: not client.exists(large_model.QUESTIONS))
