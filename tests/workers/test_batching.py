"""The batching that feeds a GPU. It is the same code with the networks on the CPU."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from benchmarks import gpu
from gazeway_models.errors import ModelError
from gazeway_models.vision import catalog, runtime
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_workers.batching import MAX_BATCH, Batcher, Call, Gathering, SharedNetwork
from gazeway_workers.settings import WorkerSettings

MESH, GAZE = Path("mesh"), Path("gaze")


@pytest.fixture(scope="module")
def detector():
    return WorkerSettings().fetch_models("onnx").path(catalog.NEAR_DETECTOR)


def test_a_call_waits_only_for_those_about_to_call_and_never_past_its_deadline():
    gathering = Gathering()
    assert gathering.due() == math.inf
    gathering.answered("a", 10)
    gathering.answered("b", 10)
    gathering.add(Call("a", MESH, {}, deadline=10.02))
    assert gathering.due() == 10.02
    gathering.add(Call("live", GAZE, {}, deadline=10.01))
    assert gathering.due() == 10.01
    gathering.add(Call("b", MESH, {}, deadline=10.03))
    assert gathering.due() < 10
    assert [[call.caller for call in gathering.take()] for _ in range(2)] == [["live"], ["a", "b"]]


def test_a_full_batch_goes_at_once_with_the_live_frame_in_it():
    gathering = Gathering()
    gathering.answered("busy", 10)
    for caller in range(MAX_BATCH):
        gathering.add(Call(caller, MESH, {}, deadline=11))
    gathering.add(Call("live", MESH, {}, deadline=10.5))
    assert gathering.due() < 10
    assert [call.caller for call in gathering.take()] == ["live", *range(MAX_BATCH - 1)]


def test_each_caller_gets_its_own_rows_of_a_batch(detector):
    batcher, direct = Batcher(OnnxNetwork, pytest.fail), OnnxNetwork(detector)

    def call(count):
        shared, random = SharedNetwork(batcher.connect(1), detector), np.random.default_rng(count)
        batches = [{"image": random.integers(0, 255, (count, 128, 128, 3), "u1")} for _ in range(8)]
        return [(batch, shared.run(batch)) for batch in batches]

    with batcher.running(), ThreadPoolExecutor(3) as pool:
        answers = [pair for pairs in pool.map(call, (1, 2, 3)) for pair in pairs]
    assert max(batcher.sizes) > 1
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
def test_segments_and_frames_through_a_batcher_agree_with_the_cpu(
    vision, detector, cabin_clip, device, degrees
):
    if device == "cuda" and not runtime.uses_cuda("auto", detector):
        pytest.skip("there is no usable GPU")
    jobs = list(gpu.jobs_for([cabin_clip], vision, 3))
    with gpu.rig(device, 2) as worker:
        same, apart = gpu.agreement([gpu.alone(vision, job) for job in jobs], worker.run(jobs))
        assert worker.delay(gpu.frame_job(jobs[0])) < math.inf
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
def test_the_gpus_padded_batches_and_16_bit_networks_run_on_a_cpu_too(detector, monkeypatch):
    monkeypatch.setattr(runtime, "_CUDA", runtime._CPU)
    batch = {"image": np.random.default_rng(0).integers(0, 255, (3, 128, 128, 3), "u1")}
    plain = OnnxNetwork(detector).run(batch)["boxes"]
    halved = OnnxNetwork(detector, coarse=True, cuda=True).run(batch)["boxes"]
    assert 0 < np.abs(halved - plain).mean() < 0.1  # pixels
