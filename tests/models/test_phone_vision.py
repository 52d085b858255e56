from concurrent.futures import Future
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from skimage import data as samples

from gazeway_models.errors import ModelError
from gazeway_models.observation import Box, Observation
from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelCache
from gazeway_models.vision.captions import WITH_A_PHONE, WITHOUT
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.phone import PhoneWatch
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_workers.offline import footage
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.evidence import evidence_from
from tests.support import clips
from tests.support.servers import free_port, gazeway
from tests.support.timelines import judge

FACE = Square(50, 40, 20)
# A scripted picture is one grey level, which says what is in it.
NOTHING, HAND, PHONE, MOUNT = 40, 100, 160, 220


class Stage:
    """Stands in for the hand networks and the classifier, and counts what they are asked."""

    ready = True

    def __init__(self):
        self.looks = self.verdicts = 0

    def at_ear(self, picture, ear):
        self.looks += 1
        return ear if ear.x > FACE.x and picture[0, 0, 0] in (HAND, PHONE) else None

    follow = at_ear

    def on_arms(self, picture, face):
        self.looks += 1
        return []

    def odds(self, crop):
        self.verdicts += 1
        return 3 if crop[0, 0, 0] >= PHONE else -3


def watch(script, revised=True, background=None, lost=(0, 0)):
    """The first and last time with a phone, and the stage."""
    stage = Stage()
    phones = PhoneWatch(stage, stage, background)
    levels = [level for seconds, level in script for _ in range(round(10 * seconds))]

    def run():
        for n, level in enumerate(levels):
            face = None if lost[0] <= n / 10 < lost[1] else FACE
            picture = np.full((100, 100, 3), level, np.uint8)
            yield phones.see(n / 10, picture, face).on(Observation(n / 10))

    seen = list(phones.revised(run()) if revised else run())
    assert [o.t for o in seen] == [n / 10 for n in range(len(levels))]
    held = [o.t for o in seen if (o.phone or 0) >= 0.5]
    return held[:1] + held[-1:], stage


def test_a_changing_picture_with_no_hand_costs_a_look_a_second_and_no_verdict():
    held, stage = watch([(0.5, NOTHING), (0.5, MOUNT)] * 30)
    assert (held, stage.verdicts) == ([], 0)
    assert 15 < stage.looks <= 33


def test_a_long_call_and_a_resting_hand_are_seldom_judged():
    held, stage = watch([(2, NOTHING), (60, PHONE), (2, NOTHING)])
    assert held == [2, 61.9] and stage.verdicts < 30
    held, stage = watch([(60, HAND)])
    assert held == [] and stage.verdicts < 15


def test_a_recording_goes_back_for_the_edges_that_a_stream_sees_late():
    script = [(21, HAND), (20, PHONE), (6, HAND)]
    assert watch(script)[0] == [21, 40.9]
    start, end = watch(script, revised=False)[0]
    assert 21 < start <= 30 and 41 < end <= 46


def test_a_lost_face_hides_no_call_and_a_phone_in_a_mount_is_not_held():
    assert watch([(2, NOTHING), (8, PHONE), (2, NOTHING)], lost=(1, 9))[0] == [2, 9.9]
    start, end = watch([(9, MOUNT), (2, PHONE), (9, MOUNT)])[0]
    assert 8.5 <= start <= 9 and 10.9 <= end <= 12.5


def test_in_the_background_no_frame_waits_for_a_verdict():
    def answered(work, crop):
        (future := Future()).set_result(work(crop))
        return future

    script = [(2, NOTHING), (4, PHONE), (2, NOTHING)]
    assert watch(script, False, SimpleNamespace(submit=answered))[0] == [2.1, 6]
    held, stage = watch(script, False, SimpleNamespace(submit=lambda *_: Future()))
    assert (held, stage.verdicts) == ([], 0)


def test_the_evidence_of_a_phone_reaches_down_to_the_hands():
    picture, driver = np.zeros((400, 400, 3), np.uint8), Box(0.5, 0.25, 0.1)
    picture[185:205, 190:210] = 255
    stills = (evidence_from([(0, picture)], driver, 0, False, h)["still"] for h in (False, True))
    assert [cv2.imdecode(np.frombuffer(s, np.uint8), 0).max() > 200 for s in stills] == [0, 1]


def test_without_the_hub_a_clip_is_still_analysed_and_says_what_is_unknown(tmp_path, vision):
    (folder := tmp_path / "models").mkdir()
    for path in WorkerSettings().models().folder.glob("*.onnx"):
        if path.name != catalog.PHONE.filename:
            (folder / path.name).symlink_to(path)
    result = gazeway(
        "analyze",
        str(clips.write(tmp_path / "clip.mp4", [(1, clips.cabin(0.7))])),
        "--json",
        GAZEWAY_DETECT="all",
        GAZEWAY_MODEL_DIR=str(folder),
        HF_ENDPOINT=f"http://127.0.0.1:{free_port()}",
    )
    assert result.returncode == 0 and "No phone model" in result.stderr
    assert "The phone model was missing" in result.stdout and '"phone":0' not in result.stdout


def test_a_folder_with_other_weights_is_refused(tmp_path):
    for source in catalog.PHONE.sources:
        (tmp_path / source.name).write_text("something else")
    with pytest.raises(ModelError, match="checksum"):
        ModelCache(tmp_path / "cache").fill_from(tmp_path)


@pytest.fixture(scope="module")
def files():
    return WorkerSettings(detect="all").fetch_models("onnx")


def test_the_converted_model_knows_a_cup_and_sees_no_phone_on_a_portrait(files):
    cup = cv2.resize(samples.coffee(), (224, 224), interpolation=cv2.INTER_AREA)[..., ::-1]
    logits = OnnxNetwork(files.path(catalog.PHONE))(image=cup)["logits"]
    assert (*WITH_A_PHONE, *WITHOUT)[logits.argmax()] == "drinking from a cup"
    vision, picture = Vision(files), clips.cabin(0.7)
    observer = Observer(vision, find_seating([vision.everyone(picture)], "left", False), False)
    assert observer.observe(0, picture).phone == 0


def test_a_model_that_arrives_later_is_taken_up(files, tmp_path):
    for model in catalog.FACE_MODELS:
        (tmp_path / model.filename).symlink_to(files.path(model))
    vision = Vision(replace(files, folder=tmp_path))
    observer = Observer(vision, Seating(vision.everyone(picture := clips.cabin(0.7))[0]), False)
    before = observer.observe(0, picture)
    (tmp_path / catalog.PHONE.filename).symlink_to(files.path(catalog.PHONE))
    after = observer.observe(1, picture)
    assert [(o.phone, o.phone_model_missing) for o in (before, after)] == [(None, True), (0, False)]


def test_a_real_call_and_a_real_yawn(data, files):
    def analyse(name):
        camera = footage.Camera("onnx", "left", False)
        watched = footage.watch(data / "dashcam" / name, Vision(files), camera, "auto")
        return judge(watched.observations, watched.duration)

    [call], yawning = analyse("a08.mp4").events, analyse("a10.mp4")
    assert call.type == "phone_in_hand" and "to the ear" in call.explanation
    assert (call.start, call.end) == pytest.approx((1, 5), abs=1)
    assert (len(yawning.yawns), yawning.events) == (1, [])
