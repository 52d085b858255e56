"""Redis, PostgreSQL, S3 and MediaMTX as processes on loopback, whose data goes when they stop."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from gazeway_models.errors import GazewayError

HERE = Path(__file__).parent
TOOLS = HERE.parent / ".cache/tools/bin"  # filled by .ci/tools
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
START_SECONDS = 120


class NotInstalledError(GazewayError):
    pass


def program(name: str, *folders: Path) -> str:
    path = os.pathsep.join([*map(str, folders), str(TOOLS), os.environ["PATH"]])
    if found := shutil.which(name, path=path):
        return found
    raise NotInstalledError(
        f"{name} is not installed; docs/reference/deploy.md says where to get it."
    )


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


class Process:
    """In a session of its own, so that Ctrl-C reaches only us, who stop things in order."""

    def __init__(self, name: str, folder: Path, *command: object, **options: Any) -> None:
        self.name, self.log = name, folder / f"{name}.log"
        with self.log.open("w") as log:
            options |= {"stdout": log, "stderr": log, "start_new_session": True}
            self.child = subprocess.Popen([str(part) for part in command], **options)

    def check(self) -> None:
        if self.child.poll() is not None:
            ending = f"{self.name} ended with status {self.child.returncode}"
            raise GazewayError(f"{ending}:\n{self.log.read_text()[-2000:]}")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise GazewayError(f"{self.name} did not start:\n{self.log.read_text()[-2000:]}")
            time.sleep(0.1)


def stop(processes: Sequence[Process], patience: float = 30) -> None:
    for process in processes:
        process.child.terminate()
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.child.wait(patience)
        process.child.kill()
        process.child.wait()


@contextmanager
def redis(password: str = "") -> Iterator[str]:
    """Yields its URL."""
    binary, [port] = program("redis-server"), free_ports(1)
    with _scratch() as (folder, stack):
        settings = f'bind 127.0.0.1\nport {port}\nsave ""\nrequirepass "{password}"\n'
        (folder / "redis.conf").write_text(settings)
        server = Process("redis", folder, binary, "redis.conf", cwd=folder)
        stack.callback(stop, [server])
        server.wait_until(lambda: listening(port))
        yield f"redis://{password and f':{password}@'}127.0.0.1:{port}"


def postgres_program(name: str) -> str:
    """Debian keeps the server's programs off the PATH."""
    return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


@contextmanager
def postgres(password: str = "") -> Iterator[str]:
    """Yields its URL, without a database's name."""
    binaries, [port] = Path(postgres_program("initdb")).parent, free_ports(1)
    user = "postgres" if AS_ROOT else None  # it refuses to run as root
    with _scratch() as (folder, stack):

        def run(name: str, *arguments: str) -> None:
            command = [str(binaries / name), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        (folder / "password").write_text(password)
        for path in (folder, folder / "password") if user else ():
            shutil.chown(path, "postgres")
        login = ("-A", "scram-sha-256", "--pwfile", "password") if password else ("-A", "trust")
        run("initdb", "-U", "postgres", *login, "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-o", f"-F -h 127.0.0.1 -p {port} -k {folder}", "-l", "log", "start")
        stack.callback(run, "pg_ctl", "-m", "immediate", "stop")
        yield f"postgresql://postgres{password and f':{password}'}@127.0.0.1:{port}"


@contextmanager
def s3() -> Iterator[dict[str, str]]:
    """Yields the variables that lead a client to it."""
    with s3_command() as (command, folder, variables), ExitStack() as stack:
        server = Process("seaweedfs", folder, *command, cwd=folder, env=variables)
        stack.callback(stop, [server], 0)  # it would wait 30 s for its connections to itself
        server.wait_until(lambda: answers(f"{variables['AWS_ENDPOINT']}/healthz"))
        yield variables


@contextmanager
def s3_command() -> Iterator[tuple[list[str], Path, dict[str, str]]]:
    """Yields the command that starts it, the folder to run that in, and the variables."""
    binary = program("weed")
    names = [f"{part}.port" for part in ("s3", "master", "volume", "filer")]
    names += [f"{name}.grpc" for name in names]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    variables = {
        "AWS_ENDPOINT": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_ALLOW_HTTP": "true",
        "AWS_ACCESS_KEY_ID": "gazeway",
        "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16),
    }
    with _scratch() as (folder, stack):
        command = [binary, "server", f"-options={HERE / 'seaweedfs.conf'}", f"-dir={folder}"]
        command += [f"-{name}={port}" for name, port in ports.items()]
        stack.callback(_remove_sockets, list(ports.values()))
        yield command, folder, variables


@contextmanager
def mediamtx(gateway_port: int, push_ports: Sequence[int], logs: Path) -> Iterator[dict[str, str]]:
    """It takes RTMP, RTSP and SRT on `push_ports`. Yields the variables that its gateway needs."""
    binary, secret, [api] = program("mediamtx"), secrets.token_hex(16), free_ports(1)
    ports = dict(zip(("RTMP", "RTSP", "SRT", "API"), (*push_ports, api), strict=True))
    variables = {f"MTX_{name}ADDRESS": f"127.0.0.1:{port}" for name, port in ports.items()}
    gateway = f"http://mediamtx:{secret}@127.0.0.1:{gateway_port}"
    variables["MTX_AUTHHTTPADDRESS"] = f"{gateway}/mediamtx/auth"
    with ExitStack() as stack:
        server = Process("mediamtx", logs, binary, HERE / "mediamtx.yml", cwd=logs, env=variables)
        stack.callback(stop, [server])
        server.wait_until(lambda: listening(api))
        yield {
            "GAZEWAY_MEDIAMTX_SECRET": secret,
            "GAZEWAY_MEDIAMTX_API": f"http://127.0.0.1:{api}",
            "GAZEWAY_MEDIAMTX_RTSP": f"rtsp://127.0.0.1:{ports['RTSP']}",
        }


def _remove_sockets(ports: list[int]) -> None:
    for port in ports:
        for path in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
            path.unlink()


@contextmanager
def _scratch() -> Iterator[tuple[Path, ExitStack]]:
    with tempfile.TemporaryDirectory(prefix="gazeway-") as folder, ExitStack() as stack:
        yield Path(folder), stack
