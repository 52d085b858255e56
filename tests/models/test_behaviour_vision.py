"""Phones, cigarettes and belts with the real networks."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from skimage import data as samples

from gazeway_models.observation import Box, Observation
from gazeway_models.speeds import Speeds
from gazeway_models.training.captions import in_use
from gazeway_models.vision import catalog
from gazeway_models.vision.behaviours import belt, captions
from gazeway_models.vision.behaviours.behaviour import UNKNOWN
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.behaviours.networks import BehaviourNetworks
from gazeway_models.vision.behaviours.shot import DRIVER, Shot
from gazeway_models.vision.behaviours.watch import BehaviourWatch
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.picture import Flipped
from gazeway_workers.clips import steps
from gazeway_workers.clips.runner import ClipRun, OpenFile
from gazeway_workers.clips.tasks import Findings, WatchTask
from gazeway_workers.offline.footage import Camera
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.evidence import evidence_from
from gazeway_workers.video.plan import plan_video
from tests.support import clips
from tests.support.servers import free_port, gazeway
from tests.support.timelines import judge

FACE = Square(200, 100, 80)
PARKED = Speeds(kmh=[0])


@pytest.fixture(scope="module")
def files():
    return WorkerSettings(detect="all").fetch_models("onnx")


@pytest.fixture(scope="module")
def full_vision(files):
    return Vision(files)


def chest(strap=None, shirt=150, height=400, noise=2):
    picture = np.random.default_rng(0).normal(shirt, noise, (height, 400, 3)).astype(np.uint8)
    if strap is not None:
        cv2.line(picture, (280, 120), (150, 300), (strap,) * 3, 22, cv2.LINE_AA)
    return picture


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        (chest(strap=40), belt.WORN),
        (Flipped(chest(strap=175)), belt.WORN),
        (chest(), None),  # for the large model to say
        (chest(shirt=25), UNKNOWN),
        (chest(noise=15), UNKNOWN),
        (chest(height=180), UNKNOWN),
    ],
)
def test_a_belt_that_could_not_be_seen_is_unknown(picture, expected):
    assert belt.at_a_glance(Shot.of(0, picture, FACE)) == expected
    assert belt.at_a_glance(Shot.of(0, picture, FACE, face_seen=False)) == UNKNOWN


def test_the_stored_vectors_are_those_of_the_captions_in_use():
    assert sorted(map(captions.key_of, in_use())) == sorted(captions.stored_vectors())


def test_the_converted_model_knows_a_cup(full_vision):
    picture = np.full((600, 600, 3), 128, np.uint8)
    picture[300:, 150:450] = cv2.resize(samples.coffee()[:, 100:500], (300, 300))
    crop = Shot.of(0, picture, Square(300, 170, 175)).crop(DRIVER)
    examined = full_vision.behaviour_networks.examine(crop)
    cup = captions.Contrast(captions.things("a cup"), captions.things("a wall", "a bottle"))
    bottle, below = captions.Contrast(cup.no[1:], cup.yes), replace(DRIVER.area, top=0.8)
    assert examined.as_a_whole(cup, below) > 3 and examined.at_best(cup, below, 3) > 3
    assert examined.as_a_whole(bottle, below) < -3


@pytest.mark.parametrize("face", [Square(-300, 50, 40), Square(99, 99, 900), Square(50, 140, 30)])
def test_a_face_at_the_edge_of_the_picture_or_beyond_it_accuses_nobody(full_vision, face):
    examiner = Examiner(full_vision.behaviour_networks, Memory())
    shot = Shot.of(0, chest()[:100, :100], face)
    for behaviour in full_vision.behaviours:
        assert not (behaviour.at_a_glance(shot) or examiner.ask(behaviour, shot)).accuses


def test_the_evidence_of_a_phone_reaches_down_to_the_hands():
    picture, driver = np.zeros((400, 400, 3), np.uint8), Box(0.5, 0.25, 0.1)
    picture[185:205, 190:210] = 255
    stills = (evidence_from([(0, picture)], driver, 0, False, h)["still"] for h in (False, True))
    assert [cv2.imdecode(np.frombuffer(s, np.uint8), 0).max() > 200 for s in stills] == [0, 1]


def test_without_the_hub_a_clip_is_still_analysed_and_says_what_is_unknown(tmp_path, vision):
    (folder := tmp_path / "models").mkdir()
    for path in WorkerSettings().models().folder.glob("*.onnx"):
        if path.name != catalog.SIGLIP.filename:
            (folder / path.name).symlink_to(path)
    result = gazeway(
        "analyze",
        str(clips.write(tmp_path / "clip.mp4", [(1, clips.cabin(0.7))])),
        "--json",
        GAZEWAY_DETECT="all",
        GAZEWAY_MODEL_DIR=str(folder),
        HF_ENDPOINT=f"http://127.0.0.1:{free_port()}",
    )
    assert result.returncode == 0 and "No models for phones" in result.stderr
    assert "The phone model was missing" in result.stdout and '"phone":0' not in result.stdout


def test_models_that_arrive_later_are_taken_up(files, full_vision, tmp_path):
    watch = BehaviourWatch(Examiner(BehaviourNetworks(tmp_path), Memory()), full_vision.behaviours)

    def run():
        for t in range(4):
            for model in catalog.BEHAVIOUR_MODELS if t == 2 else ():
                for path in files.path(model), files.path(model).with_suffix(".data"):
                    shutil.copy(path, tmp_path)
            watch.see(t, chest(), FACE)
            yield Observation(t)

    found = [(seen.phone is None, seen.phone_model_missing) for seen in watch.revised(run())]
    assert found == [(True, True)] * 2 + [(False, False)] * 2


def test_segments_give_the_same_whichever_worker_takes_them_and_when(full_vision, tmp_path):
    path = clips.write(tmp_path / "clip.mp4", [(13, clips.cabin(0.7)), (13, clips.cabin(0.75))])
    with path.open("rb") as file:
        execute = OpenFile(file, full_vision)
        run = ClipRun.begin(execute, Camera("onnx", "left", False).survey_task())
        assert len(list(run.watch())) > 2 and run.surveyed.pictures
        surveyed = Findings.model_validate_json(Findings(memory=run.surveyed).model_dump_json())
        for task in steps.watch_tasks(run.asked, run.survey, None, "auto", surveyed.memory)[::-1]:
            sent = WatchTask.model_validate_json(task.model_dump_json())
            assert execute(sent).files["chunk"] == run.chunks[task.segment.start]
    assert max(seen.phone for seen in run.timeline) < 0.5


def offences(vision, path, seat, speeds=None):
    with path.open("rb") as file:
        run = ClipRun.begin(OpenFile(file, vision), Camera("onnx", seat, False).survey_task(speeds))
        list(run.watch())
    kinds = "phone_in_hand", "smoking", "no_seat_belt"
    events = judge(list(run.timeline), run.survey.duration).events
    return {event.type: event for event in events if event.type in kinds}, list(run.timeline)


@pytest.mark.parametrize(
    ("clip", "seat", "expected"),
    [
        ("dashcam/a08.mp4", "left", {"phone_in_hand": "to the ear"}),
        ("fleet/t4-01.mp4", "right", {"phone_in_hand": "a phone for"}),
        ("fleet/t3-07.mp4", "right", {"smoking": "cigarette", "no_seat_belt": "belt"}),
        ("fleet/t1-15.mp4", "right", {}),  # a hand at the face, and a faint belt
    ],
)
def test_real_clips(data, full_vision, clip, seat, expected):
    found, _ = offences(full_vision, data / clip, seat)
    assert found.keys() == expected.keys()
    assert all(words in found[kind].explanation for kind, words in expected.items())


def test_a_parked_car_has_only_key_frames_decoded_unless_someone_smokes(
    data, full_vision, cabin_clip, tmp_path
):
    found, seen = offences(full_vision, cabin_clip, "left", PARKED)
    assert not found and {(o.absence, o.cigarette) for o in seen} == {("standing", None)}
    with (data / "fleet/t3-21.mp4").open("rb") as file:
        scenes = [(0.1, picture) for _, picture in pictures(file, plan_video(file).segments, None)]
    found, seen = offences(full_vision, clips.write(tmp_path / "a.mp4", scenes), "right", PARKED)
    assert list(found) == ["smoking"] and found["smoking"].seconds > 5
    assert {(o.absence, o.belt) for o in seen} == {("standing", None)}
