"""Stores a history that a release made, for tests/fixtures. It runs against that release's code."""

import json
import lzma
import re
import shutil
import subprocess
import tempfile

from receivers import receiving

from tests.support.servers import postgres_program, postgres_server
from tests.support.service import scripted_service


def freeze(release, record):
    """`record` gets a service, a receiver of webhooks, and a function that dumps the data."""
    _freeze(release / "sqlite", record)
    with postgres_server() as server:
        _freeze(release / "postgresql", record, f"{server}/postgres")


def _freeze(target, record, database_url=None):
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder, receiving() as receiver:

        def store(file, text):
            text = text.replace(receiver.url, "http://receiver.invalid")
            (target / file).write_bytes(
                lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME)
            )

        def dump():
            command = ["sqlite3", f"{folder}/gazeway.db", ".dump"]
            if database_url:
                command = [postgres_program("pg_dump"), "--no-owner", "--inserts", database_url]
            sql = subprocess.run(command, check=True, capture_output=True, text=True).stdout
            # Without psql's own commands and the comments, which name this server's version.
            store("database.sql.xz", re.sub(r"(?m)^(\\|--).*\n", "", sql))
            shutil.copytree(f"{folder}/blobs", target / "blobs")

        settings = {"database_url": database_url, "webhook_allow": "127.0.0.1/32"}
        with scripted_service(data_dir=folder, **settings) as service:
            store("history.json.xz", json.dumps(record(service, receiver, dump)))
