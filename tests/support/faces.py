"""Labelled faces: the public-domain portrait, with irises drawn to look where the label says."""

import cv2
import numpy as np

from gazeway_models.vision.eyes.face_gaze import eye_centres
from tests.support import clips

PORTRAIT = cv2.resize(clips.PORTRAIT, None, fx=1.5, fy=1.5)


class Painter:
    def __init__(self, vision):
        [square] = vision.faces.everyone(PORTRAIT)
        self.face = vision.faces.follow(PORTRAIT, square)

    def __call__(self, yaw, pitch, person=0):
        """Yaw to their right moves the irises to the picture's left."""
        picture = PORTRAIT.copy()
        for centre in eye_centres(self.face):
            iris = centre - (0.25 * yaw, 0.2 * pitch)
            cv2.ellipse(picture, _fine(centre), _fine((14, 9)), 0, 0, 360, (225,) * 3, -1, shift=4)
            cv2.circle(picture, _fine(iris), 5 * 16, (30,) * 3, -1, cv2.LINE_AA, shift=4)
        return (255 * (picture / 255) ** (0.8 + 0.15 * person)).astype(np.uint8)

    def write(self, folder, people, each):
        """Pictures and their CSV, whose path is returned."""
        rng, rows = np.random.default_rng(0), ["image,person,yaw,pitch"]
        for person in range(people):
            for n, (yaw, pitch) in enumerate(rng.uniform((-30, -20), (30, 20), (each, 2)).round()):
                cv2.imwrite(folder / f"{person}-{n}.jpg", self(yaw, pitch, person))
                rows.append(f"{person}-{n}.jpg,p{person},{yaw},{pitch}")
        (folder / "labels.csv").write_text("\n".join(rows))
        return folder / "labels.csv"


def _fine(point):
    return tuple(round(16 * value) for value in point)
