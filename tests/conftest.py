import gc
import os
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy is imported

import pytest
import redis
from hypothesis import settings

from gazeway_models.vision.observer import Vision
from gazeway_workers.settings import WorkerSettings
from tests.support import clips, databases, servers

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
NETWORK = SHARED / "models/gaze-estimation-adas-0002.xml"

# Whatever the developer has set, the tests touch none of their data and fetch no gaze network.
model_dir = os.environ.get("GAZEWAY_MODEL_DIR", ROOT / ".cache/models")
for name in [name for name in os.environ if name.startswith("GAZEWAY_")]:
    del os.environ[name]
os.environ["GAZEWAY_MODEL_DIR"] = str(model_dir)
os.environ["GAZEWAY_GAZE_MODEL"] = str(NETWORK) if NETWORK.exists() else "geometry"
os.environ["GAZEWAY_DETECT"] = "yawns"  # SigLIP is large, so only its own tests ask for it

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
databases.share_compiled_statements()


def pytest_addoption(parser):
    parser.addoption(
        "--thorough", action="store_true", help="the slow tests too, and both databases"
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("thorough") and not item.config.getoption("thorough"):
        pytest.skip("it is slow, and runs with --thorough")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that was imported
    gc.set_threshold(30_000)  # as the service has it


@pytest.fixture(scope="session")
def thorough(request):
    return request.config.getoption("thorough")


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEWAY_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the evaluation data is not in ../shared")
    return SHARED / "data"


@pytest.fixture(scope="session")
def network():
    if not NETWORK.exists():
        pytest.skip("the gaze network is not in ../shared")
    return NETWORK


@pytest.fixture(scope="session")
def vision():
    return Vision(WorkerSettings().fetch_models("onnx"))


@pytest.fixture(scope="session")
def cabin_clip(tmp_path_factory):
    """20 s in three segments: the driver, but a covered lens from 7 s to 14 s."""
    path = tmp_path_factory.mktemp("clips") / "cabin.mp4"
    return clips.write(path, [(7, clips.cabin(0.7)), (7, clips.cabin() * 0), (6, clips.cabin(0.7))])


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with servers.redis_server(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture
def redis_url(redis_server):
    with redis.Redis.from_url(redis_server) as client:
        client.flushall()
    return redis_server


@pytest.fixture(scope="session")
def postgres_server():
    with servers.postgres_server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    return databases.new_postgres(postgres_server)
