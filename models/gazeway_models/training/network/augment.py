"""Makes a clear face look as a cabin camera might have seen it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from gazeway_models.observation import Angles
from gazeway_models.vision.eyes.face_gaze import EYES, FACE, Framing
from gazeway_models.vision.face.head import to_angles, to_vector

Crops = dict[str, np.ndarray]  # each [size, size, channels]
GREY = (0.114, 0.587, 0.299)  # the shares of blue, green and red


@dataclass(frozen=True)
class Odds:
    """How often each thing befalls a face."""

    mirror: float = 0.5
    jitter: float = 0.9
    light: float = 0.8
    infrared: float = 0.2
    glare: float = 0.1
    covered_eyes: float = 0.1
    obstacle: float = 0.15
    blur: float = 0.2
    noise: float = 0.2


USUAL = Odds()
# Model-labelled frames are the easy ones. Only spoiled do they teach what their labeller cannot do.
HEAVY = Odds(infrared=0.35, glare=0.25, covered_eyes=0.25, obstacle=0.3, blur=0.4, noise=0.4)


def augment(
    crops: Mapping[str, np.ndarray],
    eyes: np.ndarray,
    gaze: Angles,
    framing: Framing,
    colour: bool,
    odds: Odds,
    rng: np.random.Generator,
) -> tuple[Crops, Angles]:
    """`eyes` holds their centres as shares of the face's crop. Grey comes out as one channel."""

    def befalls(chance: float) -> bool:
        return rng.random() < chance

    infrared = befalls(odds.infrared)
    scene = _Scene(_developed(crops, colour, infrared), eyes, framing)
    if infrared:
        _infrared(scene, rng)
    if befalls(odds.covered_eyes):
        _cover_eyes(scene, rng)
    if befalls(odds.glare):
        _glare(scene, rng)
    if befalls(odds.obstacle):
        _obstacle(scene, rng)
    if befalls(odds.light):
        _light(scene, rng)
    if befalls(odds.blur):
        _blur(scene, rng)
    if befalls(odds.jitter):
        gaze = _jitter(scene, gaze, rng)
    if befalls(odds.noise):
        _noise(scene, rng)
    made = {name: np.atleast_3d(crop).clip(0, 255) for name, crop in scene.crops.items()}
    if befalls(odds.mirror):
        other = dict(zip(EYES, EYES[::-1], strict=True))
        made = {name: made[other.get(name, name)][:, ::-1] for name in made}
        gaze = gaze._replace(yaw=-gaze.yaw)
    return made, gaze


class _Scene:
    """All the crops of one face. What hides an eye in one must hide it in the others."""

    def __init__(self, crops: Crops, eyes: np.ndarray, framing: Framing) -> None:
        self.crops, self.eyes = crops, eyes
        self.skin = float(crops[FACE].mean())
        side = framing.eye_side / framing.face_side
        # The corner and side of each crop, in sides of the face's.
        self._places = {FACE: (np.zeros(2), 1.0)} | {
            name: (centre - side / 2, side) for name, centre in zip(EYES, eyes, strict=True)
        }

    def scale(self, name: str) -> float:
        """Pixels to a side of the face's crop."""
        return len(self.crops[name]) / self._places[name][1]

    def paint(
        self, centre: np.ndarray, radii: np.ndarray, level: float, opacity: float, edge: float
    ) -> None:
        """An ellipse. The larger `edge` is, the sharper its rim."""
        for name, crop in self.crops.items():
            steps = (np.arange(len(crop)) + 0.5) / self.scale(name)
            x, y = ((steps[:, None] + self._places[name][0] - centre) / radii).T.astype(np.float32)
            cover = opacity * np.clip(edge * (1 - x**2 - y[:, None] ** 2), 0, 1)
            crop += (level - crop) * (cover if crop.ndim == 2 else cover[..., None])


def _developed(crops: Mapping[str, np.ndarray], colour: bool, infrared: bool) -> Crops:
    # Of the three channels, red is the most like near infrared: pale, even skin.
    shares = np.array([(0, 0, 1) if infrared else GREY] * (3 if colour else 1), np.float32)
    floats = {name: crop.astype(np.float32) for name, crop in crops.items()}
    if colour and not infrared:
        return floats
    return {name: cv2.transform(crop, shares) for name, crop in floats.items()}


def _infrared(scene: _Scene, rng: np.random.Generator) -> None:
    """A lamp beside the lens: a washed-out face, pale irises, and darkness around."""
    gamma = rng.uniform(0.5, 0.9)
    scene.crops = {name: 255 * (crop / 255) ** gamma for name, crop in scene.crops.items()}
    scene.skin = float(scene.crops[FACE].mean())
    scene.paint(np.array([0.5, 0.5]), rng.uniform(0.35, 0.5, 2), 0, rng.uniform(0.3, 0.8), -1)


def _cover_eyes(scene: _Scene, rng: np.random.Generator) -> None:
    """Sunglasses, or a hand or hair over one eye."""
    radii = rng.uniform((0.11, 0.06), (0.2, 0.13))
    both = rng.random() < 0.75
    level = scene.skin * (rng.uniform(0, 0.4) if rng.random() < 0.7 else rng.uniform(0.4, 1.3))
    opacity = min(1.0, rng.uniform(0.7, 1.5))
    for eye in scene.eyes if both else [rng.choice(scene.eyes)]:
        scene.paint(eye + rng.normal(0, 0.01, 2), radii, level, opacity, 6)


def _glare(scene: _Scene, rng: np.random.Generator) -> None:
    """Reflections in a pair of glasses."""
    offset, radii = rng.normal(0, 0.04, 2), rng.uniform(0.02, 0.09, 2)
    for eye in scene.eyes:
        scene.paint(eye + offset, radii, 255, rng.uniform(0.3, 1), 1.5)


def _obstacle(scene: _Scene, rng: np.random.Generator) -> None:
    """A hand, a mask, the wheel or the picture's edge."""
    centre = rng.uniform((0, 0.65), (1, 1.1))
    scene.paint(centre, rng.uniform((0.1, 0.1), (0.5, 0.25)), scene.skin * rng.uniform(0, 2), 1, 6)


def _light(scene: _Scene, rng: np.random.Generator) -> None:
    """Sun through a side window, and the camera's own curve."""
    side = np.array([rng.choice((-0.2, 1.2)), rng.random()])
    scene.paint(side, np.array([0.9, 1.5]), 255 * (rng.random() < 0.3), rng.uniform(0, 0.6), 1)
    gamma, gain = math.exp(rng.normal(0, 0.25)), rng.uniform(0.5, 1.3)
    for name, crop in scene.crops.items():
        scene.crops[name] = 255 * gain * (crop.clip(0) / 255) ** gamma


def _blur(scene: _Scene, rng: np.random.Generator) -> None:
    """Poor focus, a distant face or motion, which blurs one way more than the other."""
    sigmas = rng.uniform(0.003, 0.015, 2)
    for name, crop in scene.crops.items():
        across, down = sigmas * scene.scale(name)
        scene.crops[name] = cv2.GaussianBlur(crop, (0, 0), sigmaX=across, sigmaY=down)


def _jitter(scene: _Scene, gaze: Angles, rng: np.random.Generator) -> Angles:
    """The mesh's unsteadiness, and faces of other builds. The label turns with the crop."""
    degrees, zoom, shift = rng.normal(0, 3), math.exp(rng.normal(0, 0.05)), rng.normal(0, 0.012, 2)
    for name, crop in scene.crops.items():
        size = len(crop)
        pivot = scene.eyes.mean(0) * size if name == FACE else np.full(2, size / 2)
        matrix: np.ndarray = cv2.getRotationMatrix2D((pivot - 0.5).tolist(), degrees, zoom)
        matrix[:, 2] += shift * scene.scale(name)
        scene.crops[name] = cv2.warpAffine(
            crop, matrix, (size, size), borderMode=cv2.BORDER_REPLICATE
        )
    x, y, z = to_vector(gaze)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return to_angles(np.array([cos * x + sin * y, cos * y - sin * x, z]))


def _noise(scene: _Scene, rng: np.random.Generator) -> None:
    level = rng.uniform(0.02, 0.2) * float(scene.crops[FACE].std())
    for crop in scene.crops.values():
        grain = level * rng.standard_normal(crop.shape[:2], np.float32)
        crop += grain if crop.ndim == 2 else grain[..., None]
