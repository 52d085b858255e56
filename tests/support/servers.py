"""Real servers and commands, on loopback, for as long as a test needs them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

GAZEWAY = Path(sys.executable).with_name("gazeway")
KEY = "a-key-for-tests"
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def absent(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return shutil.which(name, path=path) or absent(name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(*command, **options):
    with subprocess.Popen([str(part) for part in command], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def redis_server(folder):
    port = free_port()
    command = program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""
    with running(*command, cwd=folder, stdout=subprocess.DEVNULL):
        eventually(lambda: listening(port))
        yield f"redis://127.0.0.1:{port}"


@contextmanager
def postgres_server():
    binaries = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).parent
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if AS_ROOT:  # which PostgreSQL refuses
            shutil.chown(folder, "postgres")

        def run(name, *arguments):
            command = [binaries / name, "-D", folder, *arguments]
            user = "postgres" if AS_ROOT else None
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-o", f"-F -h 127.0.0.1 -p {port} -k {folder}", "-l", "log", "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def gazeway(*arguments, binary=GAZEWAY, **variables):
    command = [binary, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


@contextmanager
def serving(workers, binary=GAZEWAY, port=None, **variables):
    """`gazeway serve` as a process. Yields a client, which has the process as `.process`."""
    port = port or free_port()
    environment = os.environ | {"GAZEWAY_API_KEY": KEY} | variables
    command = binary, "serve", "--port", port, "--workers", workers
    with (
        running(*command, env=environment, stdout=subprocess.PIPE, text=True) as process,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            headers={"Authorization": f"Bearer {KEY}"},
            timeout=120,
            trust_env=False,
        ) as client,
    ):
        assert "Gazeway is at" in process.stdout.readline()
        client.process = process
        yield client


@contextmanager
def working(*arguments, **variables):
    options = {"env": os.environ | variables, "stdout": subprocess.PIPE, "text": True}
    with running(GAZEWAY, "worker", *arguments, **options) as process:
        assert "Worker ready" in process.stdout.readline()
        yield process
