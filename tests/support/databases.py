"""Spares each test's new database the work that the last one's has done: a third of its time."""

import shutil
import uuid
from functools import cache

import psycopg
from sqlalchemy import Engine, event

from gazeway_service.store.database import Database


class _SharedStatements(dict):
    """SQLAlchemy files a compiled statement under its engine's own dialect. This takes the name."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_compiled_statements():
    shared = _SharedStatements()
    event.listen(Engine, "engine_connect", lambda c: c.execution_options(compiled_cache=shared))


def new_postgres(server, template="template1"):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return f"{server}/{name}"


def migrated_postgres(server):
    return new_postgres(server, _postgres_template(server))


def put_migrated_sqlite(data_dir, scratch):
    data_dir.mkdir(mode=0o700, exist_ok=True)
    shutil.copy(_sqlite_template(scratch), data_dir / "gazeway.db")


@cache
def _postgres_template(server):
    _migrate(url := new_postgres(server))
    return url.rpartition("/")[2]


@cache
def _sqlite_template(scratch):
    _migrate(f"sqlite:///{(path := scratch / 'migrated.db')}")
    return path


def _migrate(url):
    database = Database(url)
    database.migrate()
    database.engine.dispose()
