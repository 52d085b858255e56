"""The Dockerfile, Compose and Kubernetes files: by their own tools, and against the product."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
import typer
import yaml

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelCache
from gazeway_service.cli.main import app
from gazeway_service.settings import Settings
from tests.support.servers import passes, program

ROOT = Path(__file__).parents[2]
COMPOSE = "--file", ROOT / "docker-compose.yml", "--profile", "*"


def parse(arguments):
    """The options of a `gazeway` command line. It raises if the command would refuse them."""
    command = typer.main.get_command(app).commands[arguments[0]]
    return command.make_context(arguments[0], arguments[1:]).params


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compose")
    (folder / ".env").write_text("REDIS_PASSWORD=mine\nTURN_HOST=turn.example")
    subprocess.run([ROOT / "deploy/make-secrets.sh"], cwd=folder, check=True)
    return folder / ".env"


@pytest.fixture(scope="module")
def services(secrets):
    config = passes("docker-compose", *COMPOSE, "--env-file", secrets, "config", "--format", "json")
    return json.loads(config)["services"]


@pytest.fixture(scope="module", params=["base", "gpu"])
def rendered(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("kubernetes") / "all.yaml"
    path.write_text(passes("kubectl", "kustomize", ROOT / "deploy/kubernetes" / request.param))
    return path


def of_kind(rendered, *kinds):
    items = yaml.safe_load_all(rendered.read_text())
    return {item["metadata"]["name"]: item["spec"] for item in items if item["kind"] in kinds}


def test_hadolint_accepts_the_dockerfile():
    assert passes("hadolint", ROOT / "deploy/Dockerfile") == ""


def test_secrets_are_random_private_and_never_replaced(secrets):
    before = secrets.read_text()
    values = dict(line.split("=") for line in before.splitlines())
    assert (values.pop("REDIS_PASSWORD"), values.pop("TURN_HOST")) == ("mine", "turn.example")
    assert len({value for value in values.values() if re.fullmatch("[0-9a-f]{48}", value)}) == 4
    assert secrets.stat().st_mode & 0o077 == 0
    subprocess.run([ROOT / "deploy/make-secrets.sh"], cwd=secrets.parent, check=True)
    assert secrets.read_text() == before


def test_compose_has_no_default_for_any_secret(secrets, tmp_path):
    lines = secrets.read_text().splitlines()
    for line in (line for line in lines if not line.startswith("TURN_HOST")):
        (tmp_path / "env").write_text("\n".join(other for other in lines if other != line))
        command = [program("docker-compose"), *COMPOSE, "--env-file", tmp_path / "env", "config"]
        assert "run make secrets" in subprocess.run(command, capture_output=True, text=True).stderr


def test_compose_keeps_no_video_in_memory(services):
    ours = [service for service in services.values() if service["image"].startswith("gazeway")]
    assert {(v["type"], v["target"]) for s in ours for v in s["volumes"]} == {("volume", "/tmp")}
    assert all("volumes" in service and "tmpfs" not in service for service in ours)


def test_the_agents_unit_keeps_the_cameras_password_off_its_command_line(monkeypatch):
    address = "rtsp://admin:secret@127.0.0.1/cabin"
    lines = (ROOT / "deploy/agent/environment.example").read_text().splitlines()
    settings = dict(line.split("=") for line in lines if not line.startswith("#"))
    settings = {n: v.replace("/dev/video0", address) for n, v in settings.items()}
    for name, value in (settings | {"GAZEWAY_API_KEY": "key"}).items():
        monkeypatch.setenv(name, value)
    unit = (ROOT / "deploy/agent/gazeway-agent.service").read_text()
    command = os.path.expandvars(re.search("ExecStart=(.*)", unit)[1])
    assert "secret" not in command and parse(command.split()[1:])["source"] == address


def test_compose_confines_and_checks_every_service(services):
    published = {
        n: [p.get("host_ip") for p in s["ports"]] for n, s in services.items() if "ports" in s
    }
    assert published == {"gateway": ["127.0.0.1"], "turn": [None]}
    for name, service in services.items():
        assert service["image"].startswith("gazeway") or service["user"] not in ("root", "0"), name
        assert service["cap_drop"] == ["ALL"], name
        # The gateway has its image's check.
        assert name == "gateway" or service["healthcheck"]["test"], name
    assert not {"GAZEWAY_API_KEY", "GAZEWAY_DATABASE_URL"} & {
        *services["worker-gpu"]["environment"]
    }


def test_compose_gives_settings_that_gazeway_takes(services, monkeypatch):
    given = {n: v for n, v in services["gateway"]["environment"].items() if n.startswith("GAZEWAY")}
    assert {name.removeprefix("GAZEWAY_").lower() for name in given} <= {*Settings.model_fields}
    for name, value in given.items():
        monkeypatch.setenv(name, value or "")
    assert Settings().ice_servers == ["turn:turn.example:3478?transport=udp"]


@pytest.mark.parametrize("name", ["gateway", "worker-onnx", "worker-forest", "worker-gpu"])
def test_compose_gives_commands_that_gazeway_takes(services, name):
    options = parse(services[name]["command"])
    assert options["workers"] == 0 if name == "gateway" else str(options["heartbeat"]) == "/tmp"


def test_a_workers_health_check_fails_on_a_stale_or_missing_heartbeat(services, tmp_path):
    script = services["worker-onnx"]["healthcheck"]["test"][1].replace("/tmp", str(tmp_path))

    def healthy():
        return subprocess.run(script, shell=True, capture_output=True).returncode == 0

    assert not healthy()
    (tmp_path / "ready").touch()
    assert healthy()
    os.utime(tmp_path / "ready", (time.time() - 40,) * 2)
    assert not healthy()


def test_kubernetes_validate_accepts_the_manifests(rendered):
    report = passes("kubernetes-validate", "--strict", rendered)
    assert set(re.findall(r"schema for kind (\w+)", report)) == {
        "ScaledObject"  # KEDA's own kind
    }


def test_every_pod_is_confined_and_runs_a_real_command(rendered):
    for name, spec in of_kind(rendered, "Deployment", "Job").items():
        pod = spec["template"]["spec"]
        [container] = pod["containers"]
        assert pod["securityContext"]["runAsNonRoot"], name
        assert container["securityContext"]["readOnlyRootFilesystem"], name
        assert name == "migrate" or {"livenessProbe", "readinessProbe"} <= {*container}, name
        options = {} if name == "redis" else parse(container["args"])
        if options.get("device") == "cuda":
            assert container["resources"]["limits"]["nvidia.com/gpu"] == 1
            assert options["processes"] == int(container["resources"]["requests"]["cpu"])


def test_keda_watches_the_backlog_of_each_pool(rendered, tmp_path):
    estimators = {
        "worker-onnx": catalog.GAZE.name,
        "worker-forest": ModelCache(tmp_path).forest_estimator().estimator,
    }
    scalers = of_kind(rendered, "ScaledObject").values()
    watched = {
        s["scaleTargetRef"]["name"]: s["triggers"][0]["metadata"]["valueLocation"] for s in scalers
    }
    assert watched == {
        name: f'gazeway_jobs{{estimator="{estimator}"}}' for name, estimator in estimators.items()
    }
    assert {*watched} < {*of_kind(rendered, "Deployment")}
    assert all(scaler["minReplicaCount"] >= 1 for scaler in scalers)  # or live streams are refused
