"""Finds and reads lines of level text, with PaddleOCR's two networks."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import cv2
import numpy as np

from gazeway_models.vision.picture import Picture, shrunk
from gazeway_models.vision.runtime import Network, OnnxNetwork

BAND = 0.2  # of a picture's height: cameras write along its top and its bottom
SEARCH_WIDTH = 832  # pixels, at which the smallest stamps of 1080p are still found
STRIDE = 32  # the detector's input is a multiple of this
INK, SURE_INK = 0.3, 0.5  # its thresholds for a pixel and for a line, as PaddleOCR sets them
MARGIN = 0.8  # the detector marks a line's core, and this many of its heights lie around that
WORD_GAP = 2.0  # heights of a line within which the next box carries it on
NARROWEST, TALLEST = 2.2, 0.12  # a line: in its own heights, and as a share of the picture's
LINE_HEIGHT, STEP = 48, 8  # pixels of the recogniser's input, and of each answer along it


class Area(NamedTuple):
    """In shares of a picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Line:
    text: str  # with Latin letters in lower case, and a zero for each O
    places: list[float]  # of each character, as a share of what was read
    chances: list[float]  # that each is right, and that nothing was missed beside it


class TextReader:
    """It runs on this process's CPU, and is loaded when first asked."""

    def __init__(self, detector: Path, recogniser: Path) -> None:
        self._paths = detector, recogniser

    @property
    def ready(self) -> bool:
        return all(path.is_file() for path in self._paths)

    def lines_in(self, picture: Picture) -> list[Area]:
        """Those near its top and its bottom."""
        height, width = picture.shape[:2]
        across = _strides(SEARCH_WIDTH * min(1, width / height))
        down = _strides(BAND * height * across / width)
        lines = []
        for top in (0, 1 - BAND):
            band = shrunk(picture, (0, top * height, width, (top + BAND) * height), (across, down))
            [[ink]] = self._detector(x=_normalised(band)).values()
            for box in _joined(_boxes(ink)):
                wide, tall = box[2] - box[0], box[3] - box[1]
                if wide < NARROWEST * tall or tall > TALLEST * down / BAND:
                    continue
                shares = np.divide(box, (across, down / BAND) * 2) + (0, top) * 2
                lines.append(Area(*shares.tolist()))
        return lines

    def read(self, crop: np.ndarray) -> Line:
        """Of a crop that `cut` gave. The network answers as CTC does: see Graves et al., 2006."""
        [chances] = self._recogniser(x=_normalised(crop)).values()
        for twin, plain in self._twins:
            chances[:, plain] += chances[:, twin]
            chances[:, twin] = 0
        best = chances.argmax(1)
        runs = [[*steps] for label, steps in groupby(range(len(best)), best.__getitem__) if label]
        labels = [int(best[steps[0]]) for steps in runs]
        sure = [
            float(chances[steps, label].max()) for steps, label in zip(runs, labels, strict=True)
        ]
        for n, (before, after) in enumerate(pairwise([[-1], *runs, [len(best)]])):
            # Between two characters only they, a blank or a space may be likely.
            beside = slice(max(0, n - 1), n + 1)
            harmless = [*{0, len(self._alphabet) - 1, *labels[beside]}]
            gap = chances[before[-1] + 1 : after[0], harmless].sum(1).min(initial=1)
            sure[beside] = [min(each, float(gap)) for each in sure[beside]]
        places = [(steps[0] + 0.5) / len(best) for steps in runs]
        return Line("".join(self._alphabet[label] for label in labels), places, sure)

    @cached_property
    def _detector(self) -> Network:
        return OnnxNetwork(self._paths[0])

    @cached_property
    def _recogniser(self) -> Network:
        return OnnxNetwork(self._paths[1])

    @cached_property
    def _alphabet(self) -> list[str]:
        """CTC's blank comes first and the space last, as in RapidOCR's `CTCLabelDecode`."""
        return ["", *self._recogniser.signature.metadata["character"].splitlines(), " "]

    @cached_property
    def _twins(self) -> list[tuple[int, int]]:
        """Labels that mean the same as others, so that a doubt between the two is no doubt."""
        twins, plain = f"{ascii_uppercase}\N{FULLWIDTH COLON}o", f"{ascii_lowercase}:0"
        label = self._alphabet.index
        return [(label(a), label(b)) for a, b in zip(twins, plain, strict=True)]


def cut(picture: Picture, area: Area, width: float | None = None) -> np.ndarray:
    """For the recogniser: so many pixels wide, or else in its own shape."""
    height, whole = picture.shape[:2]
    box = area.left * whole, area.top * height, area.right * whole, area.bottom * height
    width = width or LINE_HEIGHT * (box[2] - box[0]) / (box[3] - box[1])
    return shrunk(picture, box, (STEP * max(2, round(width / STEP)), LINE_HEIGHT))


def _strides(pixels: float) -> int:
    return STRIDE * max(1, round(pixels / STRIDE))


def _normalised(pixels: np.ndarray) -> np.ndarray:
    return pixels.transpose(2, 0, 1).astype(np.float32) / 127.5 - 1


def _boxes(ink: np.ndarray) -> list[list[float]]:
    """Left, top, right and bottom, in pixels, from left to right."""
    _, marks, stats, _ = cv2.connectedComponentsWithStats((ink > INK).astype(np.uint8))
    boxes = []
    for mark, (x, y, width, height, _) in enumerate(stats.tolist()):
        core = np.s_[y : y + height, x : x + width]
        if mark and width >= height > 1 and ink[core][marks[core] == mark].mean() >= SURE_INK:
            margin = MARGIN * height * width / (width + height)
            ends = margin + height  # a faint first or last character is often left unmarked
            boxes.append([x - ends, y - margin, x + width + ends, y + height + margin])
    return sorted(boxes)


def _joined(boxes: list[list[float]]) -> list[list[float]]:
    """A unit or a "PM" must stay with its number."""
    lines: list[list[float]] = []
    for left, top, right, bottom in boxes:
        for line in lines:
            height = max(bottom - top, line[3] - line[1])
            level = min(bottom, line[3]) - max(top, line[1]) > height / 2
            if level and left - line[2] < WORD_GAP * height:
                line[1:] = min(top, line[1]), max(right, line[2]), max(bottom, line[3])
                break
        else:
            lines.append([left, top, right, bottom])
    return lines
