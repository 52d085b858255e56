"""The small network that tells when a picture is new, and the large one that says what it shows."""

from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import numpy as np

from gazeway_models.vision import catalog
from gazeway_models.vision.behaviours.captions import Contrast
from gazeway_models.vision.behaviours.shot import Area, Crop
from gazeway_models.vision.runtime import Loader, Network, OnnxNetwork

GRID = 14  # SigLIP's patches along each side
LOOK_STEPS = 250  # no feature is over half of its vector, so each fits a signed byte


@dataclass(frozen=True)
class Examined:
    """What SigLIP made of each patch of one crop. Asking about it costs little."""

    x: np.ndarray  # of each patch's centre, in sides of the face
    y: np.ndarray
    logits: np.ndarray  # [patches, heads]
    values: np.ndarray  # [patches, width]
    head: Network

    def as_a_whole(self, contrast: Contrast, area: Area) -> float:
        """The odds for an area, which is pooled as SigLIP pools a whole picture."""
        inside = self._inside(area)
        shares = np.exp(self.logits[inside] - self.logits[inside].max(0))
        by_head = self.values[inside].reshape(*shares.shape, -1)
        pooled = np.einsum("ph,phw->hw", shares / shares.sum(0), by_head)
        return float(contrast.odds(self.head(values=pooled.ravel())["embedding"]))

    def at_best(self, contrast: Contrast, area: Area, patches: int) -> float:
        """The mean odds of the likeliest few patches. A small thing drowns in a whole area."""
        each = self.head.run({"values": self.values[self._inside(area)]})["embedding"]
        return float(np.sort(contrast.odds(each))[-patches:].mean())

    def _inside(self, area: Area) -> np.ndarray:
        """All of a crop that has none of the area, as of a face at the picture's very edge."""
        inside = area.holds(self.x, self.y)
        return inside if inside.any() else ~inside


class BehaviourNetworks:
    """They are called from any thread, and each is loaded when first needed."""

    def __init__(self, folder: Path, load: Loader = OnnxNetwork) -> None:
        self._folder, self._load = folder, load
        self._loaded: dict[catalog.Model, Network] = {}
        self._loading = Lock()

    @property
    def ready(self) -> bool:
        """The files may arrive at any time."""
        return bool(self._loaded) or all(
            (self._folder / model.filename).is_file() for model in catalog.BEHAVIOUR_MODELS
        )

    def look_of(self, crop: Crop) -> np.ndarray:
        """MobileNet's unit vector for each cell of the crop, in steps of 1 / LOOK_STEPS."""
        cells = self._network(catalog.MOBILENET)(image=crop.pixels)["cells"]
        return np.asarray((LOOK_STEPS * cells).round().clip(-127, 127), np.int8)

    def examine(self, crop: Crop) -> Examined:
        """This is the dear one: as much as thirty `look_of`."""
        found = self._network(catalog.SIGLIP)(image=crop.pixels)
        (left, top, right, bottom), centres = crop.box, (np.arange(GRID) + 0.5) / GRID
        x, y = np.meshgrid(left + centres * (right - left), top + centres * (bottom - top))
        head = self._network(catalog.SIGLIP_HEAD)
        return Examined(x.ravel(), y.ravel(), found["logits"], found["values"], head)

    def _network(self, model: catalog.Model) -> Network:
        with self._loading:
            if model not in self._loaded:
                self._loaded[model] = self._load(self._folder / model.filename)
            return self._loaded[model]
