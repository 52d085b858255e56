"""`make cluster`: the deployments' topology as plain processes on loopback, to try and to test."""

import os
import secrets
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from deploy import servers
from deploy.servers import Process
from gazeway_models.errors import GazewayError
from gazeway_workers.settings import WorkerSettings

GAZEWAY = Path(sys.executable).with_name("gazeway")
PORTS = [8000, 8001]
PUSH_PORTS = 1935, 8554, 8890  # RTMP, RTSP and SRT, as is usual
BACKENDS = ["onnx", "forest"]


@dataclass(frozen=True)
class Cluster:
    gateways: list[str]
    variables: dict[str, str]  # a gateway's, which hold its key and the servers' addresses
    push_ports: Sequence[int]
    processes: list[Process]
    folder: Path  # of the logs, and of each worker's heartbeat


@contextmanager
def cluster(
    ports: Sequence[int], backends: Sequence[str], push_ports: Sequence[int] = ()
) -> Iterator[Cluster]:
    """A gateway on each port and a worker for each backend. They share no folder but the models.

    MediaMTX takes any free ports by default, and hands its streams to the first gateway.
    """
    push_ports = push_ports or servers.free_ports(3)
    WorkerSettings().fetch_models("onnx")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gazeway-")))
        shared = stack.enter_context(servers.s3()) | {
            "GAZEWAY_STORAGE_URL": "s3://gazeway",
            "GAZEWAY_REDIS_URL": stack.enter_context(servers.redis(secrets.token_hex(16))),
        }
        pushing = stack.enter_context(servers.mediamtx(ports[0], push_ports, folder))
        database = stack.enter_context(servers.postgres(secrets.token_hex(16)))
        variables = (
            shared
            | pushing
            | {
                "GAZEWAY_DATABASE_URL": f"{database}/postgres",
                "GAZEWAY_API_KEY": os.environ.get("GAZEWAY_API_KEY")
                or f"gw_{secrets.token_hex(24)}",
            }
        )
        # No AWS_* of the user's may lead to a real bucket, and workers get no gateway's secret.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("AWS_") and name not in variables
        }

        def start(name: str, given: dict[str, str], *arguments: object) -> Process:
            environment = inherited | given | {"GAZEWAY_DATA_DIR": str(folder / name)}
            return Process(name, folder, GAZEWAY, *arguments, env=environment)

        gateways: list[Process] = []
        workers: list[Process] = []
        stack.callback(servers.stop, gateways)  # last, to store what the draining workers finish
        stack.callback(servers.stop, workers)
        for port in ports:
            arguments = "serve", "--port", port, "--workers", 0
            gateways.append(start(f"gateway-{port}", variables, *arguments))
        for number, backend in enumerate(backends, 1):
            name = f"worker-{number}"
            options = "--backend", backend, "--heartbeat", folder / name
            workers.append(start(name, shared, "worker", *options))
        for gateway, port in zip(gateways, ports, strict=True):
            gateway.wait_until(partial(_serves, gateway, port))
        for worker in workers:
            worker.wait_until((folder / worker.name / "ready").exists)
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        yield Cluster(urls, variables, push_ports, gateways + workers, folder)


def _serves(gateway: Process, port: int) -> bool:
    """By its log first, as some other server may hold the port."""
    started = "Gazeway is at" in gateway.log.read_text()
    return started and servers.answers(f"http://127.0.0.1:{port}/readyz")


def main(
    port: Annotated[list[int], typer.Option(help="A gateway for each.")] = PORTS,
    backend: Annotated[list[str], typer.Option(help="A worker for each.")] = BACKENDS,
    push_ports: Annotated[
        tuple[int, int, int] | None,
        typer.Option(help="For RTMP, RTSP and SRT. [default: 1935 8554 8890, or else any]"),
    ] = None,
) -> None:
    """Run gateways, workers and the servers they need until Ctrl-C, and then delete their data."""
    stop = Event()
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, lambda *_: stop.set())
    try:
        usual = () if any(map(servers.listening, PUSH_PORTS)) else PUSH_PORTS
        with cluster(port, backend, push_ports or usual) as running:
            print(f"Gateways: {' '.join(running.gateways)}\nLogs: {running.folder}")
            print(
                "Cameras push to the ports {} (RTMP), {} (RTSP) and {} (SRT).".format(
                    *running.push_ports
                )
            )
            if not os.environ.get("GAZEWAY_API_KEY"):
                print(f"Sign in: {running.gateways[0]}/#key={running.variables['GAZEWAY_API_KEY']}")
            print("Ctrl-C stops the cluster, and deletes its data.", flush=True)
            stop.wait()
    except GazewayError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
