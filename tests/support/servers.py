"""Real servers and commands, on loopback, for as long as a test needs them."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from deploy import servers

GAZEWAY = Path(sys.executable).with_name("gazeway")
KEY = "a-key-for-tests"


def absent(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def program(name):
    try:
        return servers.program(name)
    except servers.NotInstalledError:
        absent(name)


def postgres_program(name):
    try:
        return servers.postgres_program(name)
    except servers.NotInstalledError:
        absent(name)


def free_port():
    return servers.free_ports(1)[0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextmanager
def running(*command, **options):
    with subprocess.Popen([str(part) for part in command], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def redis_server(_folder):
    program("redis-server")
    return servers.redis()


def postgres_server():
    postgres_program("initdb")
    return servers.postgres()


def passes(tool, *arguments):
    """What a tool prints, given that it succeeds."""
    done = subprocess.run([program(tool), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def gazeway(*arguments, binary=GAZEWAY, **variables):
    command = [binary, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


@contextmanager
def serving(workers, binary=GAZEWAY, port=None, log=None, options=(), **variables):
    """`gazeway serve` as a process. Yields a client, which has the process as `.process`."""
    port = port or free_port()
    environment = os.environ | {"GAZEWAY_API_KEY": KEY} | variables
    command = binary, "serve", "--port", port, "--workers", workers, *options
    with (
        running(
            *command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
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
