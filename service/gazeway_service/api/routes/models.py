"""The converted models, for agents, which so need neither a converter nor the makers' servers."""

import hashlib
from functools import lru_cache
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from gazeway_models.errors import NotFoundError
from gazeway_models.vision import catalog
from gazeway_service.api.access import Caller, Publisher
from gazeway_service.api.inputs import PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_workers.agent.messages import ModelFile

router = APIRouter(tags=["agents"])
_BYTES = "application/octet-stream"


@router.get("/models")
def list_models(caller: Publisher, pager: Paged) -> Page[ModelFile]:
    """The files of those that this gateway has. A model's own graph comes after its others."""
    return pager.listed(
        [
            ModelFile(
                name=path.name, model=model, size=stat.st_size, sha256=_sha256(path, stat.st_mtime)
            )
            for path, model in _files(caller).items()
            if (stat := path.stat())
        ]
    )


@router.get(
    "/models/{name}", response_class=FileResponse, responses={200: {"content": {_BYTES: {}}}}
)
def get_model_file(name: PathId, caller: Publisher) -> FileResponse:
    """It takes a `Range`."""
    for path in _files(caller):
        if path.name == name:
            return FileResponse(path, media_type=_BYTES)
    raise NotFoundError(f"This gateway has no model file {name!r}.")


def _files(caller: Caller) -> dict[Path, str]:
    cache = caller.gateway.settings.models()
    return {
        path: model.name
        for model in filter(cache.has, catalog.MODELS)
        for name in model.filenames
        if (path := cache.folder / name).is_file()
    }


@lru_cache(maxsize=64)
def _sha256(path: Path, _changed_at: float) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
