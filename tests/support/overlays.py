"""Videos with a camera's text drawn into them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.support import clips

FONTS = Path(matplotlib.get_data_path()) / "fonts/ttf"
START = datetime.fromisoformat("2024-03-25 21:07:09")


@dataclass(frozen=True)
class Text:
    """`form` is for `strftime`, and then for `format` with `kmh` and `mph`."""

    form: str
    corner: str = "lt"  # left, middle or right, and top or bottom
    font: str = "DejaVuSansMono"
    size: float = 0.04  # of the picture's height
    colour: tuple[int, int, int] = (255, 255, 255)
    outline: int = 1
    row: int = 0  # from the edge


def stamped(picture, texts, moment, kmh):
    image, (height, width) = Image.fromarray(picture), picture.shape[:2]
    for text in texts:
        size = round(text.size * height)
        x = {"l": 0.01, "m": 0.5, "r": 0.99}[text.corner[0]] * width
        inward = 0.015 * height + (0.5 + 1.3 * text.row) * size
        ImageDraw.Draw(image).text(
            (x, inward if text.corner[1] == "t" else height - inward),
            moment.strftime(text.form).format(kmh=round(kmh), mph=round(kmh / 1.609344)),
            text.colour,
            ImageFont.truetype(FONTS / f"{text.font}.ttf", size),
            anchor=f"{text.corner[0]}m",
            stroke_width=text.outline,
            stroke_fill=(0, 0, 0),
        )
    return np.asarray(image)


def write(
    path,
    texts,
    seconds=4,
    start=START,
    kmh: Callable[[int], float] = lambda _: 64,
    rate=1,
    picture=None,
    **options,
):
    """Its clock runs at `rate` times the video's."""
    picture = clips.cabin(0.7) if picture is None else picture
    moments = (start + timedelta(seconds=t * rate) for t in range(seconds))
    scenes = [(1, stamped(picture, texts, at, kmh(t))) for t, at in enumerate(moments)]
    return clips.write(path, scenes, **options)
