"""Keeps in touch with the server, in threads that no alert ever waits for."""

import json
import logging
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from threading import Event, Thread

from gazeway_models.errors import GazewayError
from gazeway_models.observation import Seat
from gazeway_models.zones.profile import Profile
from gazeway_workers.agent.batch import Viewing, as_text
from gazeway_workers.agent.clock import BootClock, Witness, uptime
from gazeway_workers.agent.messages import (
    AgentHealth,
    AgentReport,
    AgentSetup,
    AgentState,
    Sight,
    read_setup,
)
from gazeway_workers.agent.owners import Owners
from gazeway_workers.agent.server import Server
from gazeway_workers.agent.spool import Provenance, Sealed, Spool, SpoolError
from gazeway_workers.cards.details import FileDetails
from gazeway_workers.cards.names import Channel
from gazeway_workers.client import AwayError, Json, RefusedError
from gazeway_workers.settings import Backend

MAX_PAUSE = 15.0  # seconds between tries, as a stream's
MAX_FAULTS = 5  # of the server's on one batch, after which it is set aside
RESULT_SECONDS = 20.0  # that a run which ends waits for each batch to be scored
PROFILE_SECONDS = 900.0  # between fetches of what the profile has learned
PROBLEM_SECONDS = 3600.0
PARTING_SECONDS = 5.0  # for the last batch, and as many for the last report
FUTURE_SECONDS = 86400.0  # a date further ahead is not just in the wrong time zone
HELD_FOR_ANOTHER = "What was recorded for another fleet is held until it has a key of that one."
HELD_FOR_NOBODY = (
    "What was recorded under a key that never reached a server is held. "
    "If it is this fleet's, start once with --claim-spool."
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Overrides:
    """What the agent is told by itself, over the vehicle's settings."""

    seat: Seat | None = None
    mirrored: bool | None = None
    time_zone: str | None = None
    started_at: float | None = None  # of a file
    channel: Channel = "cabin"  # the recorder's name for the camera that faces the driver
    trust_clock: bool = False
    claim_spool: bool = False


@dataclass(frozen=True)
class Shown:
    """What the next report says."""

    status: Sight
    alert: object = None
    state: Callable[[], AgentState | None] = lambda: None
    health: dict[str, object] = field(default_factory=dict)


class Uplink:
    def __init__(
        self,
        server: Server,
        spool: Spool,
        clock: BootClock,
        given: Overrides,
        estimators: dict[Backend, str],
        about: dict[str, str],
        say: Callable[[str], None],
    ) -> None:
        self.spool, self.clock, self.say = spool, clock, say
        self._server, self.given, self._estimators, self._about = server, given, estimators, about
        self.setup, _ = read_setup(json.loads(spool.note("setup") or "{}"), AgentSetup())
        self._owners = Owners(spool, server.api.key, self.setup.fleet_id, given.claim_spool)
        self.tried, self.reachable = Event(), Event()
        self.refusal: RefusedError | None = None  # of the agent itself, at its last try
        self.ends = False  # whether the run waits for results, and raises a refusal at its end
        self._faults = Counter[int]()
        self._shown: Shown | None = None
        self._problem: tuple[float, str] = -math.inf, ""
        self._fetched_at, self._away = -math.inf, False
        self._news, self._sealed, self._stop = Event(), Event(), Event()

    def origin(self) -> Provenance:
        setup, given = self.setup, self.given
        mirrored = setup.mirrored if given.mirrored is None else given.mirrored
        estimator = self._estimators[setup.backend]
        camera = Viewing(estimator=estimator, seat=given.seat or setup.seat, mirrored=mirrored)
        key, fleet_id = self._owners.key, self._owners.fleet_id
        guessed = not fleet_id or fleet_id != setup.fleet_id
        return Provenance(camera=camera, key=key, fleet_id=fleet_id, guessed=guessed)

    def prior(self, camera: Viewing) -> Profile:
        profile = self.setup.profile
        if not profile or (profile.estimator, profile.seat) != (camera.estimator, camera.seat):
            return Profile(estimator=camera.estimator, seat=camera.seat)
        # A tree needs scikit-learn. The server still judges by it.
        tree = profile.classifier == "tree"
        return profile.model_copy(update={"classifier": "default"}) if tree else profile

    def show(self, shown: Shown) -> None:
        """A change of status or alert is reported at once."""
        before, self._shown = self._shown, shown
        if not before or (before.status, before.alert) != (shown.status, shown.alert):
            self._news.set()

    def complain(self, problem: str) -> None:
        if problem != self._last_problem():
            log.warning("%s", problem)
        self._problem = uptime(), problem

    def send_soon(self) -> None:
        self._sealed.set()

    def is_up_to_date(self) -> bool:
        """Whether the server can be reached, and has every batch that is ready."""
        return self.reachable.is_set() and not self.spool.seconds("sealed")

    def describe(self, sha256: str, size: int, details: FileDetails) -> Json:
        """Corrects the recording of a file, as `upload` does."""
        given, about = self.given, details.as_json()
        about |= {
            "vehicle_id": self._server.vehicle,
            "seat": given.seat,
            "mirrored": given.mirrored,
        }
        return self._server.api.describe(sha256, about | {"size": size})

    @contextmanager
    def running(self) -> Iterator[None]:
        reporter = Thread(target=self._repeat, args=(self._report, self._news), daemon=True)
        reporter.start()
        Thread(target=self._repeat, args=(self._send, self._sealed), daemon=True).start()
        try:
            yield
        finally:
            self.send_soon()
            until = uptime() + PARTING_SECONDS
            with suppress(SpoolError):
                while self.reachable.is_set() and self.spool.seconds("sealed") and uptime() < until:
                    time.sleep(0.05)
            for event in (self._stop, self._news, self._sealed):
                event.set()
            reporter.join(1)
            if self.reachable.is_set() and self._shown:
                self._shown = replace(self._shown, status="stopped", state=lambda: None)
                (last := Thread(target=self._report_last, daemon=True)).start()
                last.join(PARTING_SECONDS)

    def _repeat(self, step: Callable[[], float], wake: Event) -> None:
        """Each step says how long to rest. A fleet that lost its server must not return at once."""
        pause = 0.5
        while not self._stop.is_set():
            wake.clear()
            try:
                rest, pause = step(), 0.5
            except Exception as error:
                self._note(error)
                pause = min(MAX_PAUSE, 1.5 * pause)
                self._stop.wait(random.uniform(pause / 2, pause))
            else:
                wake.wait(rest)

    def _note(self, error: Exception) -> None:
        if isinstance(error, AwayError | RefusedError):
            self.reachable.clear()
        self.refusal = error if isinstance(error, RefusedError) else None
        self.tried.set()
        if isinstance(error, AwayError):
            if not self._away:
                log.warning("%s All is kept until it is back.", error)
            self._away = True
        elif isinstance(error, GazewayError):
            if not (self.ends and self.refusal):
                self.complain(str(error))
        elif not self._stop.is_set():
            log.error("The link to the server met an error", exc_info=error)

    def _report(self) -> float:
        if uptime() - self._fetched_at > PROFILE_SECONDS:
            self._fetch_setup()
        if (shown := self._shown) is None:
            return MAX_PAUSE
        report, asked = self._report_of(shown), uptime()
        reply = self._server.report(report)
        delay = (uptime() - asked) / 2
        self.clock.learn(Witness.SERVER, reply.time, asked + delay, delay)
        if reply.tag != self.setup.tag:
            self._fetch_setup()
        if self._away:
            self.say("The server is back.")
        self.refusal, self._away = None, False
        self.reachable.set()
        self.send_soon()
        return self.setup.report_seconds

    def _report_last(self) -> None:
        assert self._shown
        with suppress(GazewayError):
            self._server.report(self._report_of(self._shown))

    def _report_of(self, shown: Shown) -> AgentReport:
        now, spool = self.clock.now(), self.spool
        health = self._about | shown.health
        health |= {
            "estimator": self.origin().camera.estimator,
            "clock_error": now and round(time.time() - now, 1),
            "problem": as_text(self._last_problem()) or None,
        }
        with suppress(SpoolError):
            health |= {
                "waiting_seconds": round(spool.seconds("open", "sealed", "refused"), 1),
                "spool_bytes": spool.size(),
                "lost_seconds": round(spool.lost_seconds(), 1),
            }
        return AgentReport(
            status=shown.status, health=AgentHealth.model_validate(health), state=shown.state()
        )

    def _last_problem(self) -> str:
        at, problem = self._problem
        return problem if uptime() - at < PROBLEM_SECONDS else ""

    def _fetch_setup(self) -> None:
        before, estimator = self.setup, self.origin().camera.estimator
        setup, unread = read_setup(self._server.setup(estimator, self.given.seat), before)
        if unread:
            self.complain(f"This agent is too old for the fleet's {', '.join(sorted(unread))}.")
        if self._estimators[setup.backend] != estimator:
            estimator = self._estimators[setup.backend]
            setup, _ = read_setup(self._server.setup(estimator, self.given.seat), before)
        with suppress(SpoolError):
            self.spool.set_note("setup", "", setup.model_dump_json())
        self.setup, self._fetched_at = setup, uptime()
        self._owners.learn(setup.fleet_id)
        self.tried.set()

    def _send(self) -> float:
        if not (self.reachable.is_set() and (sealed := self.spool.oldest())):
            return MAX_PAUSE
        if (fleet_id := self._owners.fleet_of(sealed.origin)) != self._owners.fleet_id:
            self.spool.set_aside(sealed.id, "held")
            self.complain(HELD_FOR_ANOTHER if fleet_id else HELD_FOR_NOBODY)
            return 0
        if self._was_misread(sealed.origin):
            self._discard(sealed)
            return 0
        about, now = sealed.about, self.clock.now() or math.inf
        if about.started_at and about.started_at > now + FUTURE_SECONDS:
            sealed = replace(sealed, about=about.model_copy(update={"started_at": None}))
        try:
            content = self.spool.packed(sealed, self.setup.stills)
            recording_id = self._server.send(content, RESULT_SECONDS * self.ends)
        except Exception as error:
            if not self._is_its_fault(sealed, error):
                raise
            self.complain(f"A batch is set aside until the next start. {error}")
            self.spool.set_aside(sealed.id, "refused")
        else:
            if about.file_name:
                self.say(f"{about.file_name} is recording {recording_id}")
            self.spool.remove(sealed.id)
        return 0

    def _is_its_fault(self, sealed: Sealed, error: Exception) -> bool:
        """If so, it must not hold up those behind it."""
        if isinstance(error, AwayError) and error.status == 500:
            self._faults[sealed.id] += 1
            return self._faults[sealed.id] >= MAX_FAULTS
        if isinstance(error, RefusedError):
            return error.of_this_one
        return not isinstance(error, AwayError | SpoolError)

    def _was_misread(self, used: Provenance) -> bool:
        """Whether the defaults of a first start have turned out wrong."""
        sides = [(each.camera.seat, each.camera.mirrored) for each in (used, self.origin())]
        zone = self.given.time_zone or self.setup.time_zone
        misdated = bool(used.clip) and not used.claims and used.time_zone != zone
        return used.guessed and (sides[0] != sides[1] or misdated)

    def _discard(self, sealed: Sealed) -> None:
        """It may show a passenger. A file is watched again."""
        clip = sealed.origin.clip
        with self.spool.transaction():
            self.spool.remove(sealed.id, lost=not clip)
            self.spool.drop_notes("clip", [clip] if clip else [])
        if not clip:
            self.complain("Time watched with the wrong seat or mirroring was dropped.")
