"""A real gateway in this process, whose worker reads scripts in place of videos.

Minutes of driving then cost nothing to film. test_end_to_end.py covers the real workers.
"""

import csv
import hashlib
import io
import json
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import numpy as np
from fastapi.testclient import TestClient

from gazeway_models import chunks
from gazeway_models.files.clip_names import time_in_name
from gazeway_models.observation import Box
from gazeway_models.vision.seating import Seating
from gazeway_service.api.app import create_app
from gazeway_service.gateway import Gateway
from gazeway_service.scoring.process import scoring
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_workers.cards.pieces import ReadTask
from gazeway_workers.clips.survey import Survey
from gazeway_workers.clips.tasks import EvidenceTask, SecondLookTask, StillsTask, SurveyTask
from gazeway_workers.queue.jobs import Result, TrainTask
from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.telemetry.embedded import Gps
from gazeway_workers.telemetry.tags import camera_clock
from gazeway_workers.video.plan import Segment
from gazeway_workers.worker.jobs import do_job
from tests.support.servers import KEY, eventually
from tests.support.timelines import FACE, length, observe

MORNING = datetime(2026, 5, 4, 8, tzinfo=UTC)
KEYLESS = "/healthz", "/readyz", "/metrics", "/sign-in", "/sign-in/key"
ESTIMATORS = ["geometry", "forest-mesh"]
WORKER = WorkerStatus(id="scripted", estimators=ESTIMATORS)
_SKULL = np.random.default_rng(0).random((56, 3)) * 0.2


def at(seconds):
    return (MORNING + timedelta(seconds=seconds)).isoformat()


def film(script, part=None, **how):
    """`part` cuts a clip out of the script. `truth` is a script for what a second look sees."""
    return json.dumps({"script": script, "part": part or (0, length(script)), "how": how}).encode()


class Service(TestClient):
    def upload(self, script, driver="d1", start=None, part=None, how=None, files=None, **form):
        """With a driver of None it goes by its vehicle."""
        if start is not None:
            form["started_at"] = at(start)
        files = {"video": film(script, part, **how or {}), **(files or {})}
        owner = f"/drivers/{driver}" if driver else f"/vehicles/{form.pop('vehicle_id', 'car')}"
        answer = self.post(f"{owner}/recordings?wait=60", files=files, data=form)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def post_file(self, content, name, vehicle="car", headers=None, **form):
        files, path = {"video": (name, content)}, f"/vehicles/{vehicle}/recordings?wait=60"
        answer = self.post(path, files=files, data=form, headers=headers)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def import_file(self, content, name, headers=None, **about):
        """As a card's. Returns the last answer, once what it began has been worked in."""
        path = f"/imports/{hashlib.sha256(content).hexdigest()}"
        about |= {"file_name": name, "size": len(content)}
        answer = self.put(path, json=about, headers=headers)
        if answer.json().get("state") == "wanted":
            self.patch(f"{path}?offset=0", content=content, headers=headers).raise_for_status()
            answer = self.put(path, json=about, headers=headers)
        self.settle()
        return answer

    def settle(self):
        eventually(lambda: not any(self.fetch("/activity")[n] for n in ("analysing", "rescoring")))

    def queue(self, script, driver="d1", headers=None, **form):
        """Returns the recording's path, without waiting for it."""
        path, files = f"/drivers/{driver}/recordings", {"video": film(script)}
        return self.post(path, files=files, data=form, headers=headers).headers["location"]

    def assign(self, driver, start, end, vehicle="car", **more):
        period = {"from": at(start), "to": None if end is None else at(end)}
        names = {"driver_id": driver, "vehicle_id": vehicle}
        answer = self.post("/assignments?wait=60", json=names | period | more)
        assert answer.status_code == 201, answer.text
        return f"/assignments/{answer.json()['id']}"

    def fetch(self, path, **params):
        answer = self.get(path, params=params)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def items(self, path, **params):
        page = self.fetch(path, **params)
        rest = self.items(path, **params | {"cursor": page["next"]}) if page["next"] else []
        return page["items"] + rest

    def sheet(self, path, **params):
        answer = self.get(path, params=params or None)
        assert answer.status_code == 200, answer.text
        return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))

    def distraction(self, driver="d1", **params):
        return self.fetch(f"/drivers/{driver}/distraction", **params)

    def key_of(self, fleet, *scopes):
        fleet_id = keys.fleet_named(self.gateway.database, fleet).id
        with self.gateway.database.write(fleet_id) as session:
            _, secret = keys.create(session, fleet_id, "night shift", scopes)
        return {"Authorization": f"Bearer {secret}"}


@contextmanager
def scripted_service(working=True, **settings):
    gateway = Gateway(Settings(gaze_model="geometry", **settings), workers=0)
    keys.ensure_first(gateway.database, KEY)
    client = Service(create_app(gateway), headers={"Authorization": f"Bearer {KEY}"})
    client.gateway, client.working, stop = gateway, threading.Event(), threading.Event()
    client.answer = answer
    if working:
        client.working.set()

    def work():
        while not stop.is_set():
            if client.working.is_set():
                gateway.queue.announce(WORKER)
            taken = client.working.wait(0.02) and gateway.queue.take(ESTIMATORS, 0.02)
            if taken and client.working.wait(60):
                gateway.queue.finish(taken.ticket, client.answer(taken.job, gateway.blobs))

    worker = threading.Thread(target=work)
    with gateway.at_work(scorer=False), scoring(gateway.database) as scorer, client:
        gateway.database.on_commit.append(scorer.wake)
        worker.start()
        try:
            yield client
        finally:
            stop.set()
            client.working.set()
            worker.join()


@lru_cache(maxsize=4)
def _filmed(content, second_look):
    video = json.loads(content)
    first, last = video["part"]
    truth = video["how"].pop("truth", None)
    video["how"].pop("told", None)
    script = truth if truth and second_look else video["script"]
    script = [(s, a if isinstance(a, str) else tuple(a)) for s, a in script]
    how = video["how"] | {"face": Box(*video["how"].get("face", FACE))}
    seen = [o for o in observe(script, **how) if first <= o.t < last]
    return [replace(o, t=round(o.t - first, 3)) for o in seen], round(last - first, 3)


def _told(content, task, duration):
    """`told` holds the file's `tags`, and its start by `gps`."""
    told, name = json.loads(content)["how"].get("told", {}), task.file_name or ""
    clock = camera_clock(told.get("tags", {}), name, duration)
    return Telemetry(duration, Gps(told.get("gps")), clock, named=time_in_name(name))


def _still(seen, t):
    return json.dumps(next(o.gaze for o in seen if o.t >= t - 0.01)).encode()


def answer(job, blobs):
    task = job.task
    if isinstance(task, TrainTask | ReadTask):
        return do_job(job, None, blobs, lambda: None)
    try:
        with blobs.open(task.video) as file:
            seen, duration = _filmed(content := file.read(), isinstance(task, SecondLookTask))
    except (ValueError, FileNotFoundError):
        return Result(job_id=job.id, error="The decoder crashed on this video.", final=False)
    if isinstance(task, SurveyTask):
        segments = [Segment(t, min(t + 30, duration), 0, 0) for t in np.arange(0, duration, 30.0)]
        seating = Seating(next((o.box for o in seen if o.gaze), None))
        survey = Survey(duration, tuple(segments), seating, ())
        return Result(job_id=job.id, survey=survey, telemetry=_told(content, task, duration))
    if isinstance(task, EvidenceTask):
        clip = {"clip": b"mp4"} if task.clip else {}
        return Result(job_id=job.id, files={"still": _still(seen, task.moment)} | clip)
    if isinstance(task, StillsTask):
        times = enumerate(moment.t for moment, _ in task.shots)
        stills = {str(n): _still(seen, t) for n, t in times if t <= seen[-1].t}
        return Result(job_id=job.id, files=stills)
    seen = [o for o in seen if task.segment.start <= o.t < task.segment.end]
    if job.estimator == "forest-mesh":
        seen = [
            replace(o, landmarks=_SKULL[:, :2] + _SKULL[:, 2:] * np.radians(o.head)) for o in seen
        ]
    return Result(job_id=job.id, files={"chunk": chunks.encode(seen)})
