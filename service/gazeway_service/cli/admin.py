"""`gazeway models`, `gazeway migrate` and `gazeway keys`."""

from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import select

from gazeway_models.errors import InputError
from gazeway_models.vision import catalog
from gazeway_service.cli.terminal import out, show, table
from gazeway_service.fleet.recount import recount_outdated
from gazeway_service.schemas import wall_time
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Fleet, Key


def models(source: Path | None, fetch: bool) -> None:
    settings = Settings()
    cache = settings.models()
    if source and not cache.fill_from(source):
        raise InputError(
            f"{source} holds neither Google's {catalog.WHEEL} wheel nor Intel's "
            f"{catalog.GAZE.name}.xml and .bin."
        )
    if fetch:
        settings.fetch_models("onnx")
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


def migrate() -> None:
    _database().engine.dispose()
    out.print("The database is up to date.")


def create_key(
    fleet_name: str, name: str, scopes: list[str], vehicle: str | None, groups: list[str] | None
) -> None:
    database = _database()
    fleet = keys.fleet_named(database, fleet_name)
    with database.write(fleet.id) as session:
        held = TypeAdapter(list[keys.Scope]).validate_python(scopes)
        _, secret = keys.create(session, fleet.id, name, held, vehicle, groups)
    out.print(secret)


def list_keys() -> None:
    listing = table("Id", "Fleet", "Name", "Scopes", "Held to", "Made")
    with _database().read() as session:
        for key, fleet in session.execute(
            select(Key, Fleet.name).join(Fleet).order_by(Key.created_at)
        ):
            made = str(wall_time(key.created_at).date())
            held = key.vehicle_id or ", ".join(key.groups or ())
            listing.add_row(key.id, fleet, key.name, ", ".join(key.scopes), held, made)
    show(listing)


def revoke_key(key_id: str) -> None:
    with _database().write(None) as session:
        if (key := session.get(Key, key_id)) is None:
            raise InputError(f"There is no key with the id {key_id!r}; see `gazeway keys list`.")
        session.delete(key)


def _database() -> Database:
    database = Database(Settings().database())
    database.migrate()
    recount_outdated(database)
    return database
