from contextlib import ExitStack

import httpx
import psutil
import pytest

from deploy import cluster as launcher
from deploy.servers import free_ports
from tests.support.servers import eventually, has_ended, postgres_program, program


@pytest.fixture(scope="package")
def family():
    """The cluster's processes, once it runs. PostgreSQL is not among them, as it detaches."""
    return []


@pytest.fixture(scope="package")
def cluster(family):
    """What `make cluster` starts, with a second onnx worker so that two share each clip."""
    program("weed"), program("mediamtx"), program("redis-server"), postgres_program("initdb")
    before = set(psutil.Process().children())
    with launcher.cluster(free_ports(2), ["onnx", "onnx", "forest"]) as running:
        children = set(psutil.Process().children()) - before
        family += [*children, *(p for c in children for p in c.children(recursive=True))]
        yield running
    assert [process.child.returncode for process in running.processes] == [0] * 5
    eventually(lambda: all(map(has_ended, family)), 10)
    assert not running.folder.exists()


@pytest.fixture
def gateways(cluster):
    headers = {"Authorization": f"Bearer {cluster.variables['GAZEWAY_API_KEY']}"}
    options = {"headers": headers, "timeout": 120, "trust_env": False}
    with ExitStack() as stack:
        yield [stack.enter_context(httpx.Client(base_url=u, **options)) for u in cluster.gateways]


@pytest.fixture
def s3(cluster, monkeypatch):
    """Leads this process's S3 clients to the cluster's server, and gives its address."""
    for name, value in cluster.variables.items():
        if name.startswith("AWS_"):
            monkeypatch.setenv(name, value)
    return cluster.variables["AWS_ENDPOINT"]
