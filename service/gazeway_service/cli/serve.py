"""`gazeway serve`, `gazeway worker` and `gazeway scorer`."""

import gc
import signal
import socket
from contextlib import suppress
from pathlib import Path
from threading import Event

import uvicorn

from gazeway_models.errors import GazewayError
from gazeway_models.vision.runtime import Device
from gazeway_service import logs
from gazeway_service.api.app import create_app
from gazeway_service.api.traffic import Traffic
from gazeway_service.cli.terminal import out
from gazeway_service.gateway import Gateway
from gazeway_service.ingest.live.ice import offer_only
from gazeway_service.scoring.process import scoring
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_service.store.database import Database
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.live import RedisFrameQueue
from gazeway_workers.queue.streams import RedisQueue
from gazeway_workers.settings import Backend, WorkerSettings
from gazeway_workers.worker.heartbeat import BeatingQueue
from gazeway_workers.worker.pool import gpu_batcher, working
from gazeway_workers.worker.processes import cores


def serve(host: str, port: int, workers: int, scorer: bool) -> None:
    settings = Settings()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:  # before the slow part, so that a port in use is told at once
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise GazewayError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    offer_only(listener.getsockname()[0])
    gateway = Gateway(settings, workers)
    logs.configure(settings.log_level)
    if workers:
        settings.fetch_behaviour_models(wait=False)
    app = Traffic(create_app(gateway))
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5)
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again when it has stopped, which must not cut the draining short.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    with listener, gateway.at_work(scorer):
        given = settings.api_key.get_secret_value() if settings.api_key else None
        made = keys.ensure_first(gateway.database, given)
        shown = f"[{host}]" if family == socket.AF_INET6 else host
        url = f"http://{shown}:{listener.getsockname()[1]}"
        out.print(f"Gazeway is at {url}, with its API described at {url}/docs")
        if made:
            out.print(
                f"Your admin key is shown only now. This link signs you in:\n\n  {url}/#key={made}"
            )
            out.print(f"\nFor the API:\n\n  export KEY={made}\n")
        elif not given:
            out.print("If your browser is not signed in, `gazeway keys create NAME` makes a key.")
        if workers:
            out.print(f"Workers: {workers}, on {'cuda' if gateway.batcher else 'cpu'}")
        elif not settings.redis_url:
            out.print("With no workers and no GAZEWAY_REDIS_URL, clips are stored but wait.")
        gc.freeze()  # a full collection that walked all the imports would stall every stream
        server.run([listener])


def worker(backend: Backend, device: Device, processes: int | None, heartbeat: Path | None) -> None:
    settings = WorkerSettings()
    if not settings.redis_url:
        raise GazewayError("A worker needs GAZEWAY_REDIS_URL; without it, `serve` runs its own.")
    url = settings.redis_url
    queue = BeatingQueue(url, heartbeat) if heartbeat else RedisQueue(url)
    with suppress(QueueUnavailableError):  # it waits for a Redis that is away
        queue.check()
    files = settings.fetch_models(backend, wait=False)
    logs.configure(settings.log_level)
    stop = _stop_signal()
    batcher = gpu_batcher(device, files)
    count = processes or (cores() if batcher else 1)
    with working(count, queue, RedisFrameQueue(url), settings, [files], batcher):
        out.print(f"Worker ready: {files.estimator} on {'cuda' if batcher else 'cpu'}")
        stop.wait()


def scorer(heartbeat: Path | None) -> None:
    settings = Settings()
    database = Database(settings.database())
    database.migrate()
    logs.configure(settings.log_level)
    stop = _stop_signal()
    with scoring(database):
        out.print("Scorer ready")
        while not stop.wait(1):
            if heartbeat:
                (heartbeat / "alive").touch()


def _stop_signal() -> Event:
    stop = Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: stop.set())
    return stop
