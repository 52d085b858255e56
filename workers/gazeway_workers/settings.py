"""The settings that workers and the gateway share, read from GAZEWAY_* variables."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, FilePath
from pydantic_settings import BaseSettings, SettingsConfigDict

from gazeway_models.vision.cache import ModelCache, ModelFiles
from gazeway_workers.blobs import Blobs

Backend = Literal["onnx", "forest"]


class WorkerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GAZEWAY_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("gazeway"))
    model_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("gazeway"))
    gaze_model: str | None = None
    dlib_predictor: FilePath | None = None
    redis_url: str | None = None
    storage_url: str | None = None
    log_level: Literal["debug", "info", "warning"] = "info"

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
            return self.models().forest_estimator(self.dlib_predictor)
        return self.models().gaze_estimator(self.gaze_model)

    def fetch_models(self, backend: Backend) -> ModelFiles:
        files = self.estimator(backend)
        self.models().fetch_face_models()
        return files
