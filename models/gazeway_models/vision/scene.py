"""Says why a picture shows no driver."""

import cv2
import numpy as np

from gazeway_models.observation import Absence
from gazeway_models.vision.picture import Picture, shrunk

DARK = 30  # mean grey level. This and the limits for edges are set by hand, on painted pictures


def why_absent(picture: Picture) -> Absence:
    """A cabin has edges, however dim. Something against the lens has none."""
    height, width = picture.shape[:2]
    # Without the margins, where cameras print the time. Shrinking averages the noise away.
    inner = shrunk(picture, (width / 8, height / 8, 7 * width / 8, 7 * height / 8), (128, 128))
    fine = cv2.cvtColor(inner, cv2.COLOR_BGR2GRAY).astype(np.float32)
    small = cv2.resize(fine, (32, 32), interpolation=cv2.INTER_AREA)
    edges = float(np.percentile(np.abs(small - cv2.blur(small, (3, 3)))[1:-1, 1:-1], 90))
    brightness = float(small.mean())
    # Noise that survived the shrinking, judged from the differences between small blocks.
    noise = float(np.median(np.abs(np.diff(fine[::4], n=2, axis=1)))) / 4
    if edges < max(0.25, 0.02 * brightness, 1.5 * noise):
        return "camera_blocked"
    return "too_dark" if brightness < DARK else "no_face"
