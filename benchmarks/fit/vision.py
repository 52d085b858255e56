"""The constants that come from pictures."""

from collections import Counter, defaultdict

import cv2
import numpy as np
from scipy.optimize import minimize

from benchmarks.accuracy import LABELS, load_vision, observe_still, rows_of
from benchmarks.accuracy.clips import labelled_clips
from gazeway_models.vision.eyes.eyelids import Eyelids, visible_eyes
from gazeway_models.vision.eyes.gaze import iris_gaze
from gazeway_models.vision.eyes.measures import measure_eyes
from gazeway_models.vision.eyes.uncertainty import doubts
from gazeway_models.vision.face.head import head_pose
from gazeway_models.vision.observer import Observer
from gazeway_models.vision.picture import shrunk
from gazeway_models.vision.seating import find_seating
from gazeway_models.zones.sequence import TAILS
from gazeway_workers.clips import survey, watcher

CLIP_WEIGHT = 12  # stills that all of one clip's frames of one label count as
FALSE_CLOSURE_COST = 2  # against a missed one: a frame is missed now and then, a habit every time


def tracked(vision, path, fps):
    """The time, picture and face of frames that show the driver."""
    with path.open("rb") as file:
        found = survey.survey(vision, file, "left", False)
        observer = Observer(vision, found.seating, False)
        for frame in (f for s in found.segments for f in watcher.decode(file, s, fps)):
            if face := observer.track(picture := frame.planes()):
                yield frame.t, picture, face


def face_in(vision, picture):
    seating = find_seating([vision.everyone(picture)], "left", False)
    return Observer(vision, seating, False).track(picture)


def labelled_eyes(data, vision):
    for row in rows_of(LABELS / "drivers.csv"):
        picture = cv2.imread(data / "drivers" / row["image"])
        if row["eyes"] in ("open", "shut") and (face := face_in(vision, picture)):
            yield row["image"], row, picture, face
    labels = [row for row in rows_of(LABELS / "lids.csv") if row["eyes"] != "down"]
    for clip in sorted({row["clip"] for row in labels}):
        for t, picture, face in tracked(vision, data / clip, 6):
            for row in labels:
                if row["clip"] == clip and float(row["start"]) <= t <= float(row["end"]):
                    yield clip, row, picture, face


def fit_lids(data, cache):
    """The gap under which the narrower eye is shut, by the mesh and by the eye's own network."""
    vision, rows, sources = load_vision(), [], []
    for source, row, picture, face in labelled_eyes(data, vision):
        if eyes := visible_eyes(measure_eyes(picture, face, head_pose(face).yaw)):
            gaps = (
                min(e.openness for e in eyes),
                min(Eyelids(vision.eye_outline).gaps(picture, eyes)),
            )
            rows.append((int(row["half"]), row["eyes"] == "shut", *gaps))
            sources.append((source, row["eyes"]))
    half, shut, *measures = np.array(rows).T
    shut, counts = shut > 0, Counter(sources)
    weights = np.array([min(1, CLIP_WEIGHT / counts[source]) for source in sources])
    costs = weights * np.where(shut, 1, FALSE_CLOSURE_COST)
    for name, gaps in zip(("mesh", "network"), measures, strict=True):
        tried = np.linspace(0, 0.5, 101)
        wrong = ((gaps < tried[:, None]) != shut) * costs
        first, second, both = (
            tried[wrong[:, part].sum(1).argmin()] for part in (half == 0, half == 1, half >= 0)
        )
        said = gaps < np.where(half == 0, second, first)
        found, false = (np.average(said[which], weights=weights[which]) for which in (shut, ~shut))
        print(f"  {name}: {both:.3f}. Held out, {found:.0%} of shut eyes, and {false:.1%} of open")
    print(f"  The widest tenth of open eyes begins at {np.percentile(measures[1][~shut], 90):.3f}")
    print(f"  The mesh draws shut eyes up to {measures[0][shut].max():.2f} open")


def worsened(picture, random):
    """As a far camera at night would show it."""
    scale = random.uniform(0.3, 1)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    noisy = small * random.uniform(0.4, 1) + random.normal(0, random.uniform(0, 5), small.shape)
    quality = cv2.IMWRITE_JPEG_QUALITY, int(random.uniform(30, 90))
    return cv2.imdecode(cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), quality)[1], 1)


def known_gazes(data, vision):
    """Each person's half, pictures and true gaze. A real driver's is the clean picture's."""
    labels = rows_of(data / "eyes-only/labels.csv")
    for index, clip in enumerate(sorted({label["clip"] for label in labels})):
        truths = [(float(x["yaw"]), float(x["pitch"])) for x in labels if x["clip"] == clip]
        with (data / "eyes-only" / clip).open("rb") as file:
            [segment, *_] = survey.survey(vision, file, "left", False).segments
            pictures = [frame.bgr() for frame in watcher.decode(file, segment, 2)]
        yield index % 2, list(zip(pictures, truths, strict=False))
    shown = {0: [], 1: []}
    for _, row, picture, face in labelled_eyes(data, vision):
        if row["eyes"] == "open":
            height, width = picture.shape[:2]
            gaze = vision.gaze(face, measure_eyes(picture, face, head_pose(face).yaw))
            whole = shrunk(picture, (0, 0, width, height), (width, height))
            shown[int(row["half"])].append((whole, gaze))
    yield from shown.items()


def fit_error(data, cache):
    """The variances of the gaze's error, from worsened pictures of known gaze."""
    vision, random, halves = load_vision(), np.random.default_rng(0), [[], []]
    for half, shown in known_gazes(data, vision):
        rows = []
        for picture, truth in shown:
            if face := face_in(vision, picture := worsened(picture, random)):
                eyes = measure_eyes(picture, face, head_pose(face).yaw)
                gaze = vision.gaze(face, eyes)
                rows.append((*np.subtract(gaze, truth), *doubts(eyes, gaze, iris_gaze(face, eyes))))
        halves[half].append(rows := np.array(rows))
        rows[:, :2] -= np.median(rows[:, :2], axis=0)  # the road centre takes that

    def variances(rows):
        def cost(logs):
            variance = rows[:, 2:] @ np.exp(logs)
            # Student's t, as in the sequence model, so that a few wild frames decide nothing.
            squares = (rows[:, :2] ** 2).sum(1) / (TAILS * variance)
            return np.mean((TAILS + 2) / 2 * np.log1p(squares) + np.log(variance))

        return np.exp(minimize(cost, np.zeros(rows.shape[1] - 2)).x)

    halves = list(map(np.concatenate, halves))
    for name, rows in zip(
        ("First", "Second", "Both"), (*halves, np.concatenate(halves)), strict=True
    ):
        print(f"  {name}:", variances(rows).round(3).tolist())
    pairs = zip(halves, halves[::-1], strict=True)
    said = np.sqrt(np.concatenate([rows[:, 2:] @ variances(other) for rows, other in pairs]))
    offsets = np.concatenate(halves)[:, :2]
    for third in np.array_split(said.argsort(), 3):
        true = np.percentile(abs(offsets[third]), 63)  # of Student's t, within one scale
        print(f"  Held out, a third said {said[third].mean():.1f}° and had {true:.1f}°")


def fit_mounts(data, cache):
    """The road as each kind of camera sees it: the usual gaze, as if of a driver on the left."""
    vision, gazes = load_vision(), defaultdict(list)
    for row in rows_of(LABELS / "drivers.csv"):
        if row["image"].startswith("no-yawn") and row["eyes"] == "open":
            seen = observe_still(vision, cv2.imread(data / "drivers" / row["image"]))
            gazes["stills"] += [seen.gaze] if seen.gaze else []
    for clip in labelled_clips(data):
        if clip.path.parent.name != "clips" and "long_glance" not in clip.allowed:
            usual = np.median([o.gaze for o in cache.observations(clip)[0] if o.gaze], axis=0)
            gazes[clip.group].append(usual * (1 if clip.seat == "left" else -1, 1))
    for name, each in gazes.items():
        print(f"  {name}: {np.mean(each, axis=0).round()} ± {np.std(each, axis=0).round()}")
