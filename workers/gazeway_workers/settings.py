"""The settings that workers and the gateway share, read from GAZEWAY_* variables."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, FilePath, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from gazeway_models.vision import hub
from gazeway_models.vision.behaviours import BEHAVIOURS
from gazeway_models.vision.cache import ModelCache, ModelFiles
from gazeway_workers.blobs import Blobs

Backend = Literal["onnx", "forest"]
_DETECTABLE = *BEHAVIOURS, "yawns"


def _detected(detect: str) -> set[str]:
    names = {"all": _DETECTABLE, "none": ()}.get(detect, detect.split(","))
    return {name.strip() for name in names}


def backend_of(estimator: str) -> Backend:
    """The one under which `WorkerSettings.estimator` gives an estimator of this name."""
    return "forest" if estimator.startswith("forest-") else "onnx"


class WorkerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GAZEWAY_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("gazeway"))
    model_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("gazeway"))
    gaze_model: str | None = None
    dlib_predictor: FilePath | None = None
    detect: str = "all"  # besides the gaze and the lids: `none`, or names with commas between
    redis_url: str | None = None
    storage_url: str | None = None
    log_level: Literal["debug", "info", "warning"] = "info"

    @field_validator("detect")
    @classmethod
    def _can_be_detected(cls, detect: str) -> str:
        if not _detected(detect) <= set(_DETECTABLE):
            raise ValueError(f"must be all, none, or any of {','.join(_DETECTABLE)}")
        return detect

    def data_folder(self) -> Path:
        """It holds video and faces, so only its owner may enter."""
        folder = self.data_dir.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def blobs(self) -> Blobs:
        return Blobs(self.storage_url or self.data_folder() / "blobs")

    def models(self) -> ModelCache:
        return ModelCache(self.model_dir.expanduser())

    def estimator(self, backend: Backend) -> ModelFiles:
        if backend == "forest":
            files = self.models().forest_estimator(self.dlib_predictor)
        else:
            files = self.models().gaze_estimator(self.gaze_model)
        return replace(files, behaviours=self._behaviours, yawns="yawns" in _detected(self.detect))

    def landmark_estimators(self) -> list[ModelFiles]:
        """Each that `gazeway evaluate` can compare: the mesh, and dlib if it is named."""
        return list(map(self.models().forest_estimator, dict.fromkeys((None, self.dlib_predictor))))

    def fetch_models(self, backend: Backend, *, wait: bool = True) -> ModelFiles:
        """What runs for long should not `wait` for the behaviours' models, which are large."""
        files = self.estimator(backend)
        self.models().fetch_face_models()
        self.models().fetch_text_models()
        self.fetch_behaviour_models(wait=wait)
        return files

    def fetch_behaviour_models(self, *, wait: bool) -> None:
        if self._behaviours:
            (hub.fetch if wait else hub.fetch_in_background)(self.models().folder)

    @property
    def _behaviours(self) -> tuple[str, ...]:
        return tuple(name for name in BEHAVIOURS if name in _detected(self.detect))
