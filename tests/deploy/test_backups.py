"""The steps of operations.md: back up while it runs, restore elsewhere, and carry on."""

import shutil
import subprocess

import psycopg
import pytest
from sqlalchemy import inspect

from gazeway_service.cli import admin
from gazeway_service.store.database import Database
from tests.support.servers import postgres_program, program
from tests.support.service import scripted_service

DRIVE = [(5, "road"), (4, "lap"), (5, "road")]


def state(service):
    [event] = service.items("/events")
    still = service.get(event["evidence"]["still"]).content
    frames = service.items(f"/recordings/{event['recording_id']}/frames")
    return event, still, frames, service.distraction(), service.items("/drivers")


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_a_restored_backup_gives_the_same_answers(engine, request, data_dir, tmp_path):
    url = request.getfixturevalue("postgres_url") if engine == "postgresql" else None
    copy = tmp_path / "copy"
    with scripted_service(database_url=url) as service:
        service.upload(DRIVE, start=0)
        reader, before = service.key_of("default", "read"), state(service)
        if url:
            command = [postgres_program("pg_dump"), "--format", "custom", "--file", copy, url]
        else:
            command = [program("sqlite3"), data_dir / "gazeway.db", f".backup {copy}"]
        subprocess.run(command, check=True)
        service.upload(DRIVE, driver="after-the-backup")

    shutil.rmtree(data_dir)
    if url:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {url.rpartition('/')[2]}_restored")
        url += "_restored"
        command = [postgres_program("pg_restore"), "--no-owner", "--single-transaction"]
        subprocess.run([*command, "--dbname", url, copy], check=True)
    else:
        data_dir.mkdir()
        shutil.copy(copy, data_dir / "gazeway.db")

    with scripted_service(database_url=url) as service:
        assert state(service) == before
        assert service.get("/drivers", headers=reader).status_code == 200
        service.upload(DRIVE, start=3600)
        assert len(service.items("/events")) == 2


def test_migrate_makes_the_tables_and_can_be_run_again(postgres_url, monkeypatch):
    monkeypatch.setenv("GAZEWAY_DATABASE_URL", postgres_url)
    admin.migrate()
    admin.migrate()
    engine = Database(postgres_url).engine
    assert "recordings" in inspect(engine).get_table_names()
    engine.dispose()
