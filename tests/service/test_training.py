"""All that needs PyTorch is in this one file, as importing it takes seconds."""

import json
import os
import shutil
import sys
from dataclasses import fields, replace
from pathlib import Path

import cv2
import h5py
import numpy as np
import onnx
import pytest

from gazeway_models.errors import InputError, ModelError
from gazeway_models.observation import Angles, Observation
from gazeway_models.training.network import split
from gazeway_models.training.network.augment import Odds, augment
from gazeway_models.training.network.checks import label_warnings
from gazeway_models.training.network.recipe import Recipe
from gazeway_models.training.network.samples import Example, Samples
from gazeway_models.training.network.teacher import ClearFrames
from gazeway_models.vision.eyes.face_gaze import FRAMING_KEY, eye_centres, face_angles, face_inputs
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_models.vision.seating import find_seating
from gazeway_service.cli.main import main
from gazeway_workers.offline.examples import sources_of
from gazeway_workers.offline.footage import Camera
from gazeway_workers.settings import WorkerSettings
from tests.support import clips
from tests.support.faces import PORTRAIT, Painter
from tests.support.servers import gazeway, serving

NEVER = Odds(*(0 for _ in fields(Odds)))
FRAMING = Recipe("three-input").framing
CAMERA = Camera("onnx", "left", mirrored=False)


def train(*arguments):
    """In this process. Returns the exit code, or the sentence that it fails with."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stopped:
        patch.setattr(sys, "argv", ["gazeway", "train", *map(str, arguments)])
        main()
    return stopped.value.code


def notes_of(path):
    return json.loads(OnnxNetwork(path).signature.metadata["gazeway.training"])


def vision_with(path):
    return Vision(WorkerSettings(gaze_model=str(path)).estimator("onnx"))


def observe(vision, picture, mirrored=False):
    seating = find_seating([vision.everyone(picture)], "left", mirrored)
    return Observer(vision, seating, mirrored).observe(0, picture)


def examples_of(path, vision, camera=CAMERA):
    return [example for s in sources_of([path]) for example in s.examples(vision, camera)]


def rolled(picture, degrees):
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    import torch

    torch.set_num_threads(1)  # other tests run beside these


@pytest.fixture(scope="module")
def paint(vision):
    return Painter(vision)


@pytest.fixture(scope="module")
def few(paint, tmp_path_factory):
    return paint.write(tmp_path_factory.mktemp("few"), people=2, each=3)


@pytest.fixture(scope="module")
def samples(paint, tmp_path_factory):
    examples = [
        Example(paint(yaw, 9), paint.face, Angles(yaw, 9), "p") for yaw in (20, -20, 5, -10)
    ]
    return Samples.write(tmp_path_factory.mktemp("samples"), FRAMING, examples)


@pytest.fixture
def untrained(samples, tmp_path):
    from gazeway_models.training.network.export import export
    from gazeway_models.training.network.layers import GazeNet

    export(GazeNet(Recipe()), samples, tmp_path / "net.onnx", {})
    return tmp_path / "net.onnx"


def test_the_error_falls_and_the_export_serves_without_pytorch(paint, tmp_path, capsys):
    labels, net = paint.write(tmp_path, people=4, each=16), tmp_path / "net.onnx"
    assert train(labels, "--out", net, "--epochs", 50) == 0
    said = capsys.readouterr()
    losses = [float(line.split()[-1]) for line in said.err.splitlines() if "loss" in line]
    assert losses[-1] < losses[0] / 2
    [tested] = (notes := notes_of(net))["tested"]
    assert (notes["people"], notes["faces"], tested["people"], tested["faces"]) == (3, 48, 1, 16)
    assert tested["error"] < tested["guessing"] / 2
    assert list(tmp_path.glob("net.onnx*")) == [net]

    vision = vision_with(net)
    # A mirror image and a tilted head are the same look, told in other terms.
    assert observe(vision, paint(25, 0)[:, ::-1].copy(), mirrored=True).gaze.yaw > 12
    assert observe(vision, rolled(paint(25, 0), -30)).gaze.pitch > 5
    shaded = paint(0, 0)
    for centre in eye_centres(paint.face):
        cv2.circle(shaded, centre.round().astype(int), 22, (0, 0, 0), -1)
    hidden = observe(vision, shaded)
    assert hidden.eyes_seen == 0
    assert hidden.gaze == hidden.head

    looks = [(25, 0), (-25, 0), (0, 18), (0, -18)]
    clip = clips.write(tmp_path / "a.mp4", [(0.5, paint(*look)[:314]) for look in looks])
    for name in ("torch", "h5py"):
        (tmp_path / f"{name}.py").write_text("raise ImportError('not installed')")
    bare = {"GAZEWAY_GAZE_MODEL": str(net), "PYTHONPATH": str(tmp_path)}
    report = json.loads(gazeway("analyze", clip, "--json", **bare).stdout)
    gazes = [list(frame["gaze"].values()) for frame in report["frames"]]
    assert np.abs(np.subtract(gazes[2::5], looks)).max() < 12
    with serving(1, **bare) as client, clip.open("rb") as video:
        done = client.post("/drivers/d1/recordings?wait=60", files={"video": video}).json()
        frames = client.get(f"/recordings/{done['id']}/frames").json()["items"]
    assert done["estimator"] == report["estimator"] == vision.estimator
    assert [list(frame["gaze"].values()) for frame in frames] == gazes


@pytest.mark.parametrize(
    "recipe", [Recipe("plain", colour=True), Recipe("three-input", target="vector")], ids=str
)
def test_every_variant_serves_what_pytorch_computed(recipe, samples, paint, tmp_path):
    import onnxruntime
    import torch

    from gazeway_models.training.network.export import export
    from gazeway_models.training.network.fit import Trainer, plain_batches, predict

    everyone = np.arange(4)
    trainer = Trainer(samples, everyone, replace(recipe, epochs=2))
    before = predict(trainer.net, samples, everyone)
    for _ in range(2):
        trainer.run_epoch()
    export(trainer.net, samples, tmp_path / "net.onnx", {})
    expected = predict(trainer.net, samples, everyone)
    assert np.abs(expected - before).max() > 0.1
    served = vision_with(tmp_path / "net.onnx").face_gaze(paint(20, 9), paint.face)
    assert served == pytest.approx(face_angles(expected[0], paint.face), abs=0.01)
    [three] = plain_batches(samples, everyone[:3], list(recipe.framing.sizes))
    [batch] = onnxruntime.InferenceSession(tmp_path / "net.onnx").run(None, three)
    assert batch == pytest.approx(expected[:3], abs=0.01)
    # The loss is least at the very angles that are served.
    crops, answers = list(map(torch.from_numpy, three.values())), torch.from_numpy(batch)
    assert trainer.net.loss(crops, answers) < 1e-6 < trainer.net.loss(crops, answers + 1)


def test_a_stopped_run_keeps_the_old_network_and_resumes_exactly(few, tmp_path, monkeypatch):
    from gazeway_models.training.network.fit import Trainer

    def weights(path):
        return [tensor.raw_data for tensor in onnx.load(path).graph.initializer]

    def save_and_stop(trainer, path, save=Trainer.save):
        save(trainer, path)
        raise KeyboardInterrupt

    whole, other, net = (tmp_path / f"{name}.onnx" for name in ("whole", "other", "net"))
    assert train(few, "--epochs", 3, "--out", whole) == 0
    assert train(few, "--epochs", 3, "--out", other, "--seed", 1) == 0
    command = few, "--epochs", 3, "--out", shutil.copy(other, net)
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "save", save_and_stop)
        assert train(*command) == 130
    assert weights(net) == weights(other) != weights(whole)
    assert "add --resume" in train(*command)
    assert "other inputs or options" in train(*command, "--resume", "--colour")
    epochs, run_epoch = [], Trainer.run_epoch
    monkeypatch.setattr(Trainer, "run_epoch", lambda t, _: epochs.append(t.epoch) or run_epoch(t))
    assert train(*command, "--resume") == 0
    assert epochs == [1, 2]
    assert weights(net) == weights(whole)
    assert "no unfinished run" in train(*command, "--resume")


def test_a_checkpoint_cannot_run_code(samples, tmp_path):
    import torch

    from gazeway_models.training.network.fit import Trainer

    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"net": Marker()}, tmp_path / "checkpoint.pt")
    with pytest.raises(InputError, match="not a sound checkpoint"):
        Trainer(samples, np.arange(4), Recipe()).load(tmp_path / "checkpoint.pt")
    assert not (tmp_path / "ran").exists()


def test_an_export_that_disagrees_with_pytorch_replaces_nothing(untrained, samples, monkeypatch):
    from gazeway_models.training.network import export
    from gazeway_models.training.network.layers import GazeNet

    before = untrained.read_bytes()
    monkeypatch.setattr(export, "_traced", lambda *_: onnx.load(untrained))
    with pytest.raises(ModelError, match="differs from PyTorch"):
        export.export(GazeNet(Recipe()), samples, untrained, {})
    assert [path.read_bytes() for path in untrained.parent.glob("net*")] == [before]


def test_training_on_cuda(samples, tmp_path):
    import torch

    from gazeway_models.training.network.export import export
    from gazeway_models.training.network.fit import Trainer

    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    trainer = Trainer(samples, np.arange(4).repeat(100), Recipe(epochs=8), "cuda")
    losses = [trainer.run_epoch() for _ in range(8)]
    assert losses[-1] < losses[0]
    assert export(trainer.net, samples, tmp_path / "net.onnx", {}) < 0.01


def test_a_file_that_does_not_fit_is_refused_with_the_reason(untrained):
    model = onnx.load(untrained)
    for metadata, reason in (
        ({FRAMING_KEY: '{"version": 2}'}, "`version`"),
        ({FRAMING_KEY: '{"angles": "radians"}'}, "`angles`"),
        ({FRAMING_KEY: '{"face_size": 64}'}, r"must take .*64, 64.* but it takes .*96, 96"),
        ({}, "must take"),
    ):
        onnx.helper.set_model_props(model, metadata)
        onnx.save(model, untrained)
        with pytest.raises(ModelError, match=reason):
            vision_with(untrained)


def test_bad_input_gets_one_sentence_and_leaves_nothing_behind(few, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("wall.png", PORTRAIT * 0)
    for name in ("text.png", "text.mp4", "text.h5"):
        Path(name).write_text("hello")
    for name in ("wall", "text"):
        Path(f"{name}.csv").write_text(f"image,person,yaw,pitch\n{name}.png,p,10,0")
    for source, out, reason in (
        ("wall.csv", "net.onnx", "No usable face"),
        ("text.csv", "net.onnx", "text.png is not a picture"),
        ("text.mp4", "net.onnx", "text.mp4: The file is not a video"),
        ("text.h5", "net.onnx", "not a sound HDF5"),
        ("none.csv", "net.onnx", "No such file"),
        (few.parent, "net.onnx", "holds labels.csv"),
        (few, few, "must name an .onnx"),
        (few, "none/net.onnx", "no folder"),
    ):
        assert reason in train(source, "--out", out)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "`train` extra" in train(few, "--out", "net.onnx")
    assert not list(tmp_path.glob("net*"))


def test_training_sees_the_served_crop_and_labels_with_the_roll_undone(vision, tmp_path):
    picture = rolled(PORTRAIT, -25)  # clockwise, which lifts the picture's left
    face = vision.faces.follow(picture, vision.faces.everyone(picture)[0])
    made = Samples.write(tmp_path, FRAMING, [Example(picture, face, Angles(30, 0), "p")])
    for name, crop in face_inputs(picture, face, FRAMING).items():
        assert np.array_equal(made.crops[0][name], crop.transpose(1, 2, 0))
    assert made.labels["gaze"][0] == pytest.approx((27, -13), abs=2)
    assert face_angles(made.labels["gaze"][0], face) == pytest.approx((30, 0), abs=1e-3)


def spoil(samples, seed=0, crops=None, **odds):
    crops = crops or {name: samples.crops[0][name] for name in FRAMING.sizes}
    rng, eyes = np.random.default_rng(seed), samples.labels["eyes"][0]
    return augment(crops, eyes, Angles(30, 0), FRAMING, False, replace(NEVER, **odds), rng)


def test_mirroring_flips_the_yaw_and_swaps_the_eyes(samples):
    (plain, _), (mirrored, gaze) = spoil(samples), spoil(samples, mirror=1)
    assert gaze == (-30, 0)
    assert np.array_equal(mirrored["face"], plain["face"][:, ::-1])
    assert np.array_equal(mirrored["left_eye"], plain["right_eye"][:, ::-1])


def test_the_label_turns_with_the_crop(samples):
    ramp = np.broadcast_to(np.arange(200, 8, -2, np.uint8)[:, None], (96, 96, 3))  # bright at left
    for seed in range(5):
        made, gaze = spoil(samples, seed, {"face": ramp}, jitter=1)
        down, right = (part.mean() for part in np.gradient(made["face"][30:60, 30:60, 0]))
        up = -down / np.hypot(down, right)  # of the way to the bright side, where the gaze went
        assert gaze.pitch == pytest.approx(np.degrees(np.arcsin(up / 2)), abs=0.05)


@pytest.mark.parametrize("what", ["infrared", "glare", "covered_eyes", "blur", "light", "noise"])
def test_what_spoils_the_face_spoils_the_eyes_crops_too(samples, what):
    (plain, _), (spoiled, gaze) = spoil(samples), spoil(samples, seed=1, **{what: 1})
    changes = [np.abs(spoiled[name] - plain[name]).max() for name in plain]
    assert gaze == (30, 0)
    assert min(changes[0], max(changes[1:])) > 5


def test_xgaze_is_read_as_bgr_with_pitch_first_in_radians(vision, paint, tmp_path):
    patch = replace(paint.face.square, side=0.9 * paint.face.square.side).cut(PORTRAIT, 224)
    with h5py.File(tmp_path / "subject0003.h5", "w") as file:
        file.create_dataset("face_patch", data=[patch], compression="lzf")
        file["face_gaze"] = [[0.1, -0.5]]
    [example] = examples_of(tmp_path, vision)
    assert example.person == "subject0003"
    assert example.gaze == pytest.approx((-28.65, 5.73), abs=0.01)
    blue, _, red = face_inputs(example.picture, example.face, FRAMING)["face"]
    assert red.mean() > blue.mean() + 20


def test_a_clip_gives_the_frames_that_its_labels_name(vision, paint, tmp_path):
    shades = [(0.5, paint(0, 0, person)[:314]) for person in (0, 6, 3)]
    clips.write(tmp_path / "a.mp4", shades)
    rows = "a.mp4,0,0.5,20,5", "a.mp4,0.5,0.6,-10,0", "a.mp4,1,1.5,0,0", "a.mp4,8,8.5,0,0"
    (tmp_path / "a.csv").write_text("\n".join(["clip,start,end,yaw,pitch", *rows]))
    *found, late = examples_of(tmp_path / "a.csv", vision, replace(CAMERA, mirrored=True))
    assert [example.gaze for example in found] == [(-20, 5), (10, 0), (0, 0)]
    brightness = [picture.mean() for _, picture in shades]
    assert [example.picture.mean() for example in found] == pytest.approx(brightness, abs=4)
    assert late is None


def test_unlabelled_video_is_model_labelled_and_split_by_folder(vision, tmp_path, capsys):
    for name in ("ann/a.mp4", "ann/b.mp4", "bob/a.mp4"):
        (path := tmp_path / "fleet" / name).parent.mkdir(parents=True, exist_ok=True)
        clips.write(path, [(0.3, PORTRAIT[:314])])
    assert train(tmp_path / "fleet", "--out", tmp_path / "net.onnx", "--epochs", 1) == 0
    assert "model-labelled, by" in capsys.readouterr().out
    [tested] = (notes := notes_of(tmp_path / "net.onnx"))["tested"]
    assert (notes["people"], tested["people"], tested["labels"]) == (1, 1, "model-labelled")
    assert notes["model_labelled"] == notes["faces"]
    for named in (tmp_path / "fleet", tmp_path / "fleet/ann", tmp_path / "fleet/ann/b.mp4"):
        assert examples_of(named, vision)[0].person == "ann"


def test_only_clear_steady_and_varied_frames_teach():
    def taken(**change):
        frames = ClearFrames()
        seen = [Observation(n / 10, Angles(1, 1), eye_openness=0.8) for n in range(20)]
        seen[2] = replace(seen[2], **change)
        return [n for n, each in enumerate(seen) if frames.takes(each)]

    assert taken() == [1, 2, 3, 4]
    assert taken(eyes_seen=0.5) == taken(eye_openness=0.1) == [1, 4, 5, 6]
    assert taken(gaze=Angles(30, 1)) == taken(gaze=None) == [1, 4, 5, 6]


def test_labels_with_the_wrong_sign_or_a_narrow_range_are_warned_of(samples):
    labels = samples.labels.copy()
    labels["head"] = labels["gaze"] = [(-60, 0), (60, 20), (0, -40), (10, 0)]
    assert label_warnings(labels) == []
    labels["gaze"] *= (-1, 0.2)
    wrong, narrow = label_warnings(labels)
    assert "yaw runs against" in wrong
    assert "60° sideways and 8° down" in narrow


def test_errors_are_true_angles_with_and_without_each_persons_offset():
    labels, people = np.array([(0.0, 0), (20, 0), (0, 0), (20, 0)]), np.array(list("aabb"))
    answers = labels + np.array([(4, 0), (6, 0), (-9, 0), (-11, 0)])
    assert split.errors(answers, labels, people) == pytest.approx((7.5, 1))
    assert split.degrees_apart(np.array([0, 60]), np.array([180, 60])) == pytest.approx(60)
    assert [len(split.held_out(people[:n], 0.9)) for n in (2, 4)] == [0, 1]
