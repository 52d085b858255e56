"""The batching that feeds a GPU. It is the same code with the networks on the CPU."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import gpu
from gazeway_models.errors import ModelError
from gazeway_models.vision import catalog, runtime
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker.batching import MAX_BATCH, Batcher, SharedNetwork

MESH = Path("mesh")


@pytest.fixture(scope="module")
def detector():
    return WorkerSettings().fetch_models("onnx").path(catalog.NEAR_DETECTOR)


def test_calls_that_come_during_a_batch_make_up_the_next_with_the_live_one_first():
    batches, busy, free = [], Event(), Event()

    def run(batch):
        batches.append(batch["x"].tolist())
        busy.set()
        free.wait()
        return batch

    batcher = Batcher(lambda *_, **__: SimpleNamespace(signature=None, run=run), pytest.fail)
    callers = [batcher.connect(patience) for patience in [60] * (MAX_BATCH + 1) + [0]]
    with batcher.running():
        SharedNetwork(callers[0], MESH)
        for number, caller in enumerate(callers):
            caller.send((MESH, {"x": np.array([number])}))
            busy.wait()
        while len(batcher._calls) <= MAX_BATCH:
            time.sleep(0.01)
        free.set()
        assert [caller.recv()["x"].item() for caller in callers] == list(range(len(callers)))
    assert [len(batch) for batch in batches] == [1, MAX_BATCH, 1]
    assert batches[1][0] == MAX_BATCH + 1


def test_each_caller_gets_its_own_rows_of_a_batch(detector):
    batcher, direct = Batcher(OnnxNetwork, pytest.fail), OnnxNetwork(detector)

    def call(count):
        shared, random = SharedNetwork(batcher.connect(1), detector), np.random.default_rng(count)
        batches = [{"image": random.integers(0, 255, (count, 128, 128, 3), "u1")} for _ in range(8)]
        return [(batch, shared.run(batch)) for batch in batches]

    with batcher.running(), ThreadPoolExecutor(3) as pool:
        answers = [pair for pairs in pool.map(call, (1, 2, 3)) for pair in pairs]
    for batch, answer in answers:
        np.testing.assert_allclose(answer["boxes"], direct.run(batch)["boxes"], atol=1e-3)


def test_a_network_that_fails_stops_the_worker(detector):
    stopped = Event()
    batcher = Batcher(OnnxNetwork, stopped.set)
    with pytest.raises(ModelError, match="stopped working"), batcher.running():
        with pytest.raises(ModelError, match="not an ONNX network"):
            SharedNetwork(batcher.connect(0), Path(__file__))
        assert not stopped.is_set()
        with pytest.raises(ModelError, match="failed on its device"):
            SharedNetwork(batcher.connect(0), detector)(image=np.zeros(3))
    assert stopped.is_set()


@pytest.mark.parametrize(("device", "degrees"), [("cpu", 0.01), ("cuda", gpu.MAX_MEAN_DEGREES)])
def test_segments_through_a_batcher_agree_with_the_cpu(
    vision, detector, cabin_clip, device, degrees
):
    if device == "cuda" and not runtime.uses_cuda("auto", detector):
        pytest.skip("there is no usable GPU")
    jobs = list(gpu.jobs_for([cabin_clip], vision, 3))
    with gpu.worker(2, gpu.batcher_on(device)) as run:
        same, apart = gpu.agreement([gpu.alone(vision, job) for job in jobs], run(jobs))
    assert (same, len(apart), np.mean(apart)) == (1, 39, pytest.approx(0, abs=degrees))


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cuda_that_falls_back_to_the_cpu_is_refused(detector, monkeypatch, caplog):
    if runtime.uses_cuda("auto", detector):
        pytest.skip("the GPU works")
    # As the GPU wheel does on a machine with no driver.
    monkeypatch.setattr(runtime.onnxruntime, "get_available_providers", lambda: [runtime._CUDA])
    monkeypatch.setattr(runtime.onnxruntime, "preload_dlls", lambda: None)
    with pytest.raises(ModelError, match="CUDA is not usable"):
        runtime.uses_cuda.__wrapped__("cuda", detector)
    assert not runtime.uses_cuda.__wrapped__("auto", detector)
    assert "Running on the CPU" in caplog.text


@pytest.mark.filterwarnings("ignore:Duplicate provider")
@pytest.mark.parametrize("count", [3, 35])
def test_the_gpus_padded_batches_run_on_a_cpu_too(detector, monkeypatch, count):
    monkeypatch.setattr(runtime, "_CUDA", runtime._CPU)
    monkeypatch.setattr(runtime, "_GPU_MEMORY", "cpu")
    batch = {"image": np.random.default_rng(0).integers(0, 255, (count, 128, 128, 3), "u1")}
    plain, padded = (OnnxNetwork(detector, cuda=cuda).run(batch)["boxes"] for cuda in (False, True))
    assert np.abs(padded - plain).max() < 0.001  # pixels
