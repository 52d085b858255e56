"""Made-up eye crops. They show the ranges of a network's values, with no data to ship."""

import cv2
import numpy as np


def drawn_eyes(random: np.random.Generator, count: int, size: int) -> np.ndarray:
    """[count, BGR, size, size]"""
    light = random.uniform(25, 235, (count, 1)) * random.uniform(0.9, 1.35, (count, 1)) ** [
        -1,
        0,
        1,
    ]
    shades = np.array([_shade(random, size) for _ in range(count)])
    return np.asarray((light[..., None, None] * shades[:, None]).clip(0, 255).round(), np.float32)


def _shade(random: np.random.Generator, size: int) -> np.ndarray:
    """An almond with an iris, on blotchy skin whose brightness is about 1."""
    middle, axes = (size // 2, size // 2), (round(size * 0.28), int(random.integers(size // 6)))
    opening = np.zeros((size, size))
    cv2.ellipse(opening, middle, axes, random.normal(0, 6), 0, 360, 1, cv2.FILLED)
    ball = np.full_like(opening, random.uniform(0.7, 1.5))
    iris = random.normal(middle, (size / 12, size / 30)).astype(int).tolist()
    cv2.circle(ball, iris, size // 9, random.uniform(0.1, 0.5), cv2.FILLED)
    shade = np.where(opening, ball, 1.0)
    cv2.ellipse(shade, middle, axes, 0, 180, 360, random.uniform(0.2, 0.6), 2)  # the lashes
    for _ in range(random.integers(4)):  # brows, hair and the frames of glasses
        start, end = random.integers(-size // 2, size * 3 // 2, (2, 2)).tolist()
        cv2.line(shade, start, end, random.uniform(0.1, 1.5), int(random.integers(1, 8)))
    for cells in (3, 8, 30):
        blotches = random.normal(0, random.uniform(0, 0.6) / cells**0.5, (cells, cells))
        shade *= np.exp(cv2.resize(blotches, (size, size), interpolation=cv2.INTER_CUBIC))
    return cv2.GaussianBlur(shade, (0, 0), random.uniform(0.3, 1.5))
