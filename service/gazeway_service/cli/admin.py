"""`gazeway migrate` and `gazeway keys`."""

import logging
import re
import time
from difflib import SequenceMatcher
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_service.cli.terminal import out
from gazeway_service.fleet.recount import recount_outdated
from gazeway_service.schemas import wall_time
from gazeway_service.settings import Settings
from gazeway_service.store import audit, keys
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Fleet, Key

log = logging.getLogger(__name__)


def migrate() -> None:
    _database().engine.dispose()
    out.print("The database is up to date.")


def create_key(
    fleet_name: str,
    name: str,
    scopes: list[str],
    vehicle: str | None,
    groups: list[str] | None,
    days: float | None = None,
    new_fleet: bool = False,
) -> None:
    database = _existing_database(may_begin=True)
    with database.read() as session:
        known = {keys.DEFAULT_FLEET, *session.scalars(select(Fleet.name))}
    if fleet_name not in known:
        meant = next((name for name in sorted(known) if _is_slip(fleet_name, name)), None)
        if meant and not new_fleet:
            raise InputError(
                f"There is no fleet {fleet_name!r}. Did you mean {meant!r}? Or add --new-fleet."
            )
        log.warning("There was no fleet %r, so this is a new and empty one.", fleet_name)
    fleet = keys.fleet_named(database, fleet_name)
    with database.write(fleet.id) as session:
        held = TypeAdapter(list[keys.Scope]).validate_python(scopes)
        expires_at = None if days is None else time.time() + 86400 * days
        key, secret = keys.create(session, fleet.id, name, held, vehicle, groups, expires_at)
        _audit(session, "created_key", key)
    out.print(secret)


def list_keys() -> None:
    """Each on lines of its own, since a table of this much would not fit a terminal."""
    with _existing_database().read() as session:
        listed = select(Key, Fleet.name).join(Fleet).where(keys.LISTED)
        rows = session.execute(listed.order_by(Key.created_at)).all()
    for key, fleet in rows:
        times = key.created_at, key.expires_at, key.last_used_at
        made, expires, used = (wall_time(at).date() if at else "never" for at in times)
        held = key.vehicle_id or ", ".join(key.groups or ()) or "nothing"
        out.print(f"{key.id}  {key.name}")
        out.print(f"  Fleet: {fleet}. Scopes: {', '.join(key.scopes)}. Held to: {held}.")
        out.print(f"  Made: {made}. Expires: {expires}. Last used: {used}.")
    if not rows:
        out.print("There are no keys.")


def revoke_key(key_id: str) -> None:
    with _existing_database().write(None) as session:
        if (key := session.get(Key, key_id)) is None:
            raise InputError(f"There is no key with the id {key_id!r}; see `gazeway keys list`.")
        session.delete(key)
        _audit(session, "revoked_key", key)


def _is_slip(typed: str, name: str) -> bool:
    """Names that differ only in a last number or letter, as `depot-1` and `depot-2`, are two."""
    typed, name = typed.casefold().strip(), name.casefold()
    stems = {re.sub(r"\d+$|[\W_].$", "", each) for each in (typed, name)}
    return typed == name or (len(stems) > 1 and SequenceMatcher(None, typed, name).ratio() >= 0.7)


def _audit(session: Session, action: str, key: Key) -> None:
    operator = Key(id="command-line", name="command line", fleet_id=key.fleet_id)
    audit.add(session, operator, action, key.id, **keys.terms(key))


def _existing_database(may_begin: bool = False) -> Database:
    """A key in a database that no server reads would only ever be refused.

    One `may_begin` in the default folder, or in an empty one that someone has made for it.
    """
    settings = Settings()
    path: Path | None = settings.data_dir.expanduser().absolute() / "gazeway.db"
    if settings.database_url:
        url = Database(settings.database_url).engine.url
        path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
    usual = not (settings.database_url or "data_dir" in settings.model_fields_set)
    if may_begin and path and (usual or (path.parent.is_dir() and not any(path.parent.iterdir()))):
        return _database()
    if path and not path.is_file():
        variable = "GAZEWAY_DATABASE_URL" if settings.database_url else "GAZEWAY_DATA_DIR"
        raise InputError(
            f"There is no database at {path}. Check {variable}, or make one with `gazeway serve` "
            "or `gazeway migrate`."
        )
    return _database()


def _database() -> Database:
    database = Database(Settings().database())
    database.migrate()
    recount_outdated(database)
    return database
