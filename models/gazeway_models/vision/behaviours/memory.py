"""What has been judged of one driver, so that pictures like those need not be."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gazeway_models.vision.behaviours.behaviour import Judgement
from gazeway_models.vision.behaviours.captions import VECTORS
from gazeway_models.vision.behaviours.networks import LOOK_STEPS
from gazeway_models.vision.behaviours.shot import Area, View

LOOK = View(Area(1.3, -0.7, 1.5))  # where a raised hand shows. A wider one told phones less well
CELLS, FEATURES = 49, 128  # of a look
MOST_PICTURES = 32  # 200 kB
ODDEST_CELLS = 3
# Six in seven pictures with a phone or a cigarette lay further than this from all of the same
# driver's without one, and so did a third of the others from each other.
ALIKE = 0.22
REVISION = 1  # raise it when a view or a `judge` changes, so that stored verdicts are dropped


class Judged(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    look: Annotated[bytes, Field(min_length=CELLS * FEATURES, max_length=CELLS * FEATURES)]
    verdicts: Mapping[str, Judgement]  # by the behaviour's name
    t: float = 0.0  # in its clip
    source: str = ""  # that clip's id, once the picture is stored


class Memory(BaseModel):
    """A value: it is passed in and handed back. It is made from a face, so it is personal data."""

    model_config = ConfigDict(frozen=True)

    edition: str = ""  # of the captions and views that its verdicts came from
    # Those that were of use longest ago come first, and are dropped first.
    pictures: Annotated[tuple[Judged, ...], Field(max_length=MOST_PICTURES)] = ()
    # For each behaviour, how many verdicts in a row have raised no suspicion. After one, -1.
    calm: Mapping[str, int] = {}

    def current(self) -> Self:
        """Itself, or an empty one if its edition has passed."""
        return self if self.edition == current_edition() else type(self)(edition=current_edition())

    def like(self, look: bytes) -> list[Judged]:
        """The nearest first."""
        apart = distances(look, [picture.look for picture in self.pictures])
        return [self.pictures[n] for n in np.argsort(apart, kind="stable") if apart[n] < ALIKE]

    def keeping(self, *pictures: Judged) -> Self:
        """With these as the latest."""
        kept = {picture.look: picture for picture in self.pictures}
        for picture in pictures:
            if (old := kept.pop(picture.look, picture)) is not picture:
                verdicts = {**old.verdicts, **picture.verdicts}
                picture = picture.model_copy(update={"verdicts": verdicts})
            kept[picture.look] = picture
        return self.model_copy(update={"pictures": tuple(kept.values())[-MOST_PICTURES:]})

    def with_verdict(self, look: bytes, name: str, verdict: Judgement, t: float = 0) -> Self:
        calm = {**self.calm, name: -1 if verdict.suspects else self.calm.get(name, 0) + 1}
        kept = self.keeping(Judged(look=look, verdicts={name: verdict}, t=t))
        return kept.model_copy(update={"calm": calm})

    def merged(self, later: "Memory", common: "Memory") -> Self:
        """With what `later` has gained since the two were `common`, as a clip's segments do."""
        kept = self.keeping(*(each for each in later.pictures if each not in common.pictures))
        calm = {name: count for name, count in later.calm.items() if count != common.calm.get(name)}
        return kept.model_copy(update={"calm": {**self.calm, **calm}})


def distances(look: bytes, others: Sequence[bytes]) -> np.ndarray:
    """From a look's oddest cells to their nearest in each of the others.

    So a head that only moves is near, and a hand or a cigarette that was not there is far.
    """
    cells, known = (
        np.frombuffer(data, np.int8).reshape(-1, FEATURES).astype(np.float32)
        for data in (look, b"".join(others))
    )
    # Whole numbers this small are exact, so every CPU gets the same distances.
    squares = known @ (-2 * cells.T) + np.einsum("cf,cf->c", known, known)[:, None]
    least = squares.reshape(len(others), CELLS, CELLS).min(1) + (cells**2).sum(1)
    nearest = np.sqrt(least) / LOOK_STEPS
    return np.asarray(np.sort(nearest)[:, -ODDEST_CELLS:].mean(1))


@cache
def current_edition() -> str:
    return f"{REVISION}-{hashlib.sha256(VECTORS.read_bytes()).hexdigest()[:8]}"
