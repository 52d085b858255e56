"""An agent takes its models from its own server."""

import subprocess
import sys
from contextlib import closing

import pytest

from gazeway_models.errors import ModelError
from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelCache
from gazeway_workers.agent import models
from gazeway_workers.client import Api, AwayError
from gazeway_workers.settings import WorkerSettings
from tests.support import clips
from tests.support.servers import KEY, serving

# As in the agent's own package, which has none of these.
WITHOUT_CONVERTERS = """
import sys
sys.modules.update(dict.fromkeys(["onnx", "tflite", "flatbuffers", "huggingface_hub"]))
from gazeway_service.cli.main import main
main()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory, vision):
    with serving(0, GAZEWAY_DATA_DIR=str(tmp_path_factory.mktemp("server"))) as client:
        yield client


def test_a_download_goes_on_after_a_break_and_is_checked(server, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "PART_BYTES", 2**20)
    cache, ranges = ModelCache(tmp_path), []

    class Breaking(Api):
        def request(self, method, path, **options):
            ranges.extend(options.get("headers", {}).values())
            if len(ranges) == 3 and "headers" in options:
                raise AwayError("A tunnel.")
            return super().request(method, path, **options)

    with closing(Breaking(str(server.base_url), KEY)) as api:
        with pytest.raises(AwayError):
            models.take(api, cache, [catalog.MESH])
        assert not cache.has(catalog.MESH)
        models.take(api, cache, [catalog.MESH])
        assert ranges[2] == ranges[3] and len(set(ranges)) == len(ranges) - 1
        (tmp_path / f"{catalog.EYE.filename}.taken").write_bytes(b"damaged")
        with pytest.raises(ModelError, match="damaged"):
            models.take(api, cache, [catalog.EYE])
        models.take(api, cache, [catalog.EYE])
    for name in (catalog.MESH.filename, catalog.EYE.filename):
        assert (tmp_path / name).read_bytes() == (WorkerSettings().model_dir / name).read_bytes()


def test_only_models_are_served_and_only_with_a_key(server):
    assert server.get("/models/.download.lock").status_code == 404
    assert server.get("/models", headers={"Authorization": ""}).status_code == 401


def test_a_first_start_needs_no_converter(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEWAY_MODEL_DIR", str(tmp_path / "models"))
    monkeypatch.setenv("GAZEWAY_API_KEY", KEY)
    clip = clips.write(tmp_path / "20260504_080000.mp4", [(2, clips.cabin(0.7))])
    command = sys.executable, "-c", WITHOUT_CONVERTERS, "agent", clip, "--vehicle", "van"
    done = subprocess.run([*command, "--server", str(server.base_url)], capture_output=True)
    assert done.returncode == 0, done.stderr
    [recording] = server.get("/recordings").json()["items"]
    assert server.get(f"/recordings/{recording['id']}?wait=60").json()["coverage"] > 0.9
