"""Connections, transactions and migrations, for SQLite and PostgreSQL alike."""

import json
import os
import sqlite3
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, create_engine, event, make_url, select, text
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError, GazewayError
from gazeway_service.store.tables import Fleet

DATABASE_AWAY = OperationalError, InterfaceError, PoolTimeoutError  # and so worth another try
TURN_SECONDS = 0.15  # after which a long run of writes lets others in
LOCK_SECONDS = 30  # that a writer waits for SQLite


class OutdatedError(Exception):
    """What a write was worked out from has changed since."""


class Database:
    def __init__(self, address: str) -> None:
        self.address = address
        try:
            url = make_url(address)
            if url.drivername in ("postgres", "postgresql"):
                url = url.set(drivername="postgresql+psycopg")
            self._sqlite = url.get_backend_name() == "sqlite"
            options = {"timeout": LOCK_SECONDS} if self._sqlite else {"connect_timeout": 5}
            self.engine = create_engine(
                url,
                connect_args=options,
                json_serializer=partial(json.dumps, separators=(",", ":")),
                pool_pre_ping=True,
                max_overflow=20,
                hide_parameters=True,
            )
        except ArgumentError as error:
            raise GazewayError("GAZEWAY_DATABASE_URL is not a database URL.") from error
        except ImportError as error:
            raise GazewayError("PostgreSQL needs Gazeway's `postgres` extra.") from error
        if self._sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        self._writer = self.engine.execution_options(writes=True)
        self._reader = self.engine
        if not self._sqlite:
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self.on_commit: list[Callable[[], None]] = []

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")))
        try:
            with self._writer.begin() as connection:
                if not self._sqlite:  # replicas start together
                    connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('gazeway'))"))
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except OperationalError as error:
            cause = str(error.orig).partition("\n")[0]
            raise GazewayError(f"The database cannot be opened: {cause}.") from error
        except CommandError as error:
            raise GazewayError("The database was made by a newer Gazeway.") from error

    def scrub(self) -> None:
        """Empty SQLite's log, where deleted rows would otherwise linger."""
        if self._sqlite:
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view."""
        with Session(self._reader, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self, fleet_id: str | None, *, quietly: bool = False) -> Iterator[Session]:
        """A fleet's writes happen one after another, as all do in SQLite.

        That keeps the feed's positions in the order of their commits, and rules out deadlocks.
        One that gives no background step any work is done `quietly`, and wakes none.
        """
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            if fleet_id and not self._sqlite:
                lock = select(Fleet.id).where(Fleet.id == fleet_id).with_for_update(key_share=True)
                session.execute(lock)
            yield session
        for listener in () if quietly else self.on_commit:
            listener()

    def write_in_turns(self, fleet_id: str, writes: Iterable[Callable[[Session], None]]) -> None:
        """Short writes in order, in transactions between which others get their turn.

        Each must leave things sound, since the rest may never come. If one raises `OutdatedError`,
        that is passed on only while nothing is stored.
        """
        waiting = deque(writes)
        if waiting:
            self._take_turn(fleet_id, waiting)
        try:
            while waiting:
                self._take_turn(fleet_id, waiting)
        except OutdatedError:
            raise ConflictError(
                "Another call changed the same things meanwhile, so only a part of the file is "
                "stored. Send it again."
            ) from None

    def _take_turn(self, fleet_id: str, waiting: deque[Callable[[Session], None]]) -> None:
        with self.write(fleet_id) as session:
            end = time.monotonic() + TURN_SECONDS
            waiting.popleft()(session)
            while waiting and time.monotonic() < end:
                waiting.popleft()(session)


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # so that `_begin_sqlite` decides
    # secure_delete: what a fleet erases must not linger in free pages.
    # page_size, for a new file: a chunk of 2.5 KB would leave much of a 4 KB page empty.
    for pragma in ("page_size=16384", "journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # For searches. SQLite's own knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once if another wrote since, so writers say so first.
    if connection.get_execution_options().get("writes"):
        with _first_in_line(connection.engine.url.database):
            connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN")


@contextmanager
def _first_in_line(path: str | None) -> Iterator[None]:
    """SQLite has no queue. Its writers try again now and then, and a busy one starves the rest.

    So only the holder of this lock asks, and one that has just written goes to the back. The kernel
    wakes its waiters in order, which `filelock` could not do, since it polls as well.
    """
    if sys.platform == "win32" or path in (None, "", ":memory:"):
        yield
        return
    import fcntl

    asked, line = time.monotonic(), os.open(f"{path}-line", os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        fcntl.flock(line, fcntl.LOCK_EX)
        if time.monotonic() - asked > LOCK_SECONDS:  # or each in line would wait that long in turn
            raise PoolTimeoutError("The database is locked")
        yield
    finally:
        os.close(line)
