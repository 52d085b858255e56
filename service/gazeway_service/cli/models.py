"""`gazeway models`."""

from pathlib import Path

from gazeway_models.errors import InputError, ModelError
from gazeway_models.vision import catalog
from gazeway_service.cli.terminal import out, show, table
from gazeway_workers.settings import WorkerSettings


def run(source: Path | None, fetch: bool) -> None:
    settings = WorkerSettings()
    cache = settings.models()
    if source and not cache.fill_from(source):
        raise InputError(
            f"{source} holds neither the wheel {catalog.WHEEL}, nor {catalog.TEXT_WHEEL}, "
            "nor Intel's "
            f"{catalog.GAZE.name}.xml and .bin, nor the model.safetensors of SigLIP or MobileNet."
        )
    if fetch:
        files = settings.fetch_models("onnx")
        wanted = [catalog.GAZE] * (not settings.gaze_model)
        wanted += catalog.BEHAVIOUR_MODELS if files.behaviours else ()
        wanted += catalog.TEXT_MODELS
        if missing := [model.name for model in wanted if not cache.has(model)]:
            raise ModelError(f"{' and '.join(missing)} could not be fetched; see `--from`.")
    out.print(f"Model cache: {cache.folder}")
    listing = table("Model", "Purpose", "Maker", "Licence", "Cached")
    listing.columns[3].no_wrap = True
    for model in catalog.MODELS:
        cached = "yes" if cache.has(model) else "no"
        listing.add_row(model.name, model.purpose, model.maker, model.licence, cached)
    show(listing)
    out.print(
        "\ndlib's 68-point predictor may not be used commercially. It is never fetched, and runs "
        "only if GAZEWAY_DLIB_PREDICTOR names it."
    )
    out.print(
        "\nVideo goes through PyAV, whose wheel carries x264 and x265 under the GPL. "
        "x264 writes the evidence clips and overlays."
    )
