"""`gazeway agent`. It imports nothing of the server, which a vehicle does not install."""

import signal
from importlib.metadata import distributions
from threading import Event
from typing import Annotated, Literal

import typer

from gazeway_models.errors import InputError


def agent(
    source: Annotated[
        str,
        typer.Argument(
            envvar="GAZEWAY_SOURCE",
            help="A camera's number or path, rtsp://…, a file, or a folder.",
        ),
    ],
    server: Annotated[str, typer.Option("--server", "--url", envvar="GAZEWAY_URL")],
    vehicle: Annotated[str, typer.Option(envvar="GAZEWAY_VEHICLE", help="The vehicle's id.")],
    key: Annotated[str, typer.Option(envvar="GAZEWAY_API_KEY", help="Needs publish.")],
    gps: Annotated[
        str | None, typer.Option(help="gpsd://HOST, or the serial port of an NMEA receiver.")
    ] = None,
    baud: Annotated[int, typer.Option(min=300, max=4_000_000, help="Of that port.")] = 9600,
    seat: Annotated[
        Literal["left", "right"] | None,
        typer.Option(help="The driver's side. [default: the vehicle's]", case_sensitive=False),
    ] = None,
    mirrored: Annotated[bool | None, typer.Option(help="[default: the vehicle's]")] = None,
    spool_mb: Annotated[int, typer.Option(min=5, help="The most to keep on disk.")] = 500,
    trust_clock: Annotated[
        bool, typer.Option("--trust-clock", help="This machine's clock has a battery.")
    ] = False,
    claim_spool: Annotated[
        bool,
        typer.Option(
            "--claim-spool", help="What waits from a key that never worked is this fleet's."
        ),
    ] = False,
    live: Annotated[bool, typer.Option("--live", help="Play a file as a camera.")] = False,
    once: Annotated[bool, typer.Option("--once", help="End when a folder is sent.")] = False,
    channel: Annotated[
        Literal["cabin", "front", "rear"],
        typer.Option(help="The recorder's camera that faces the driver.", case_sensitive=False),
    ] = "cabin",
    started_at: Annotated[str | None, typer.Option(help="Of a file. [default: its own]")] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Of a recorder's clock. [default: the vehicle's]")
    ] = None,
) -> None:
    """Watch the driver in the vehicle, sound alerts there, and send only what was observed."""
    from gazeway_service.cli import options
    from gazeway_service.cli.terminal import out
    from gazeway_workers.agent.gps import Receiver
    from gazeway_workers.agent.run import Watched, run_agent
    from gazeway_workers.agent.server import Server
    from gazeway_workers.agent.uplink import Overrides
    from gazeway_workers.client import Api

    options.time_zone(timezone)
    start = options.moment(started_at)
    if start and start.year < 2000:
        raise InputError("--started-at must be in this century.")
    moment = start.timestamp() if start else None
    given = Overrides(seat, mirrored, timezone, moment, channel, trust_clock, claim_spool)
    watched = Watched(source, live, once, Receiver(gps, baud) if gps else None)
    names = "gazeway", "gazeway-agent"
    version = next(found.version for name in names for found in distributions(name=name))
    to = Server(Api(server, key), vehicle)
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    run_agent(watched, to, given, spool_mb * 10**6, version, out.print, stop)
