"""Puts an agent together, and runs it until its source ends or it is stopped."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from threading import Event, Thread

from gazeway_models.errors import GazewayError, InputError
from gazeway_models.vision.observer import Vision
from gazeway_workers.agent.cab import Cab
from gazeway_workers.agent.camera import is_camera, open_source
from gazeway_workers.agent.clock import BootClock, boot_id
from gazeway_workers.agent.files import Files
from gazeway_workers.agent.gps import Receiver
from gazeway_workers.agent.models import fetch_models, load_behaviour_network
from gazeway_workers.agent.monitoring import Monitoring
from gazeway_workers.agent.server import Server
from gazeway_workers.agent.spool import Spool, SpoolError
from gazeway_workers.agent.uplink import Overrides, Uplink
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.container import check_video

SETUP_SECONDS = 3.0  # that a first start waits for the vehicle's settings


@dataclass(frozen=True)
class Watched:
    name: str
    live: bool = False  # a file plays as a camera
    once: bool = False  # a folder is not followed
    receiver: Receiver | None = None

    @property
    def is_live(self) -> bool:
        return self.live or is_camera(self.name)

    def check(self, given: Overrides) -> None:
        """Before any model is fetched."""
        path = Path(self.name)
        if "://" in self.name and not is_camera(self.name):
            raise InputError("A camera's address must begin with rtsp:// or rtsps://.")
        if self.receiver and not self.is_live:
            raise InputError("--gps is for a camera. A file's speed comes from it, or beside it.")
        if given.started_at and (self.is_live or path.is_dir()):
            raise InputError("--started-at is for one file.")
        if not is_camera(self.name) and (self.live or not path.is_dir()):
            check_video(path)


def run_agent(
    source: Watched,
    server: Server,
    given: Overrides,
    spool_bytes: int,
    version: str,
    say: Callable[[str], None],
    stop: Event,
) -> None:
    source.check(given)
    settings = WorkerSettings()
    files = fetch_models(server.api, settings, source.is_live)
    with ExitStack() as stack:
        folder = settings.data_folder() / "agent" / server.folder_name
        spool = stack.enter_context(closing(Spool(folder, spool_bytes)))
        clock = BootClock(spool, boot_id(), given.trust_clock)
        about = {"version": version, "source": "camera" if source.is_live else "files"}
        estimators = {backend: each.estimator for backend, each in files.items()}
        link = Uplink(server, spool, clock, given, estimators, about, say)
        link.ends = not is_camera(source.name) and (source.once or Path(source.name).is_file())

        vision_of = cache(partial(Vision, load_behaviours=load_behaviour_network))

        def vision() -> Vision:
            return vision_of(files[link.setup.backend])

        stack.enter_context(link.running())
        vision()
        if not (source.is_live and link.setup.tag):
            link.tried.wait(SETUP_SECONDS)
        if source.is_live:
            cab = Cab(Path(stack.enter_context(tempfile.TemporaryDirectory())), say)
            _monitor(source, link, vision, cab, stop)
        else:
            with suppress(SpoolError):
                spool.seal()  # what a camera has left
            work = Files(link, vision, Path(source.name).absolute(), stop)
            (work.send_all if link.ends else work.follow)()


def _monitor(
    source: Watched, link: Uplink, vision: Callable[[], Vision], cab: Cab, stop: Event
) -> None:
    if receiver := source.receiver:
        Thread(target=receiver.follow, args=(link.clock, stop, link.complain), daemon=True).start()
    link.say("Watching the driver")
    monitoring = Monitoring(link, vision, cab, receiver.fix if receiver else lambda: None)
    monitoring.run(open_source(source.name, False, link.complain), stop)
    if is_camera(source.name) and not stop.is_set():
        raise GazewayError("The camera's reader has failed.")
    while link.spool.seconds("sealed") and not stop.wait(0.1):
        if link.refusal:
            raise link.refusal
