"""The commands and their options. Each imports its work when run, so that --help is quick."""

import gc
import io
import logging
import os
import sys
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer
from pydantic import ValidationError

from gazeway_models.errors import GazewayError, describe
from gazeway_service.cli.agent import agent
from gazeway_service.garbage import collect_between_bytecodes
from gazeway_workers.worker.processes import preload

app = typer.Typer(
    help="Where drivers look and how distracted they are, from one cabin camera.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
keys_app = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True)
app.add_typer(keys_app, name="keys")
app.command()(agent)


class Scope(StrEnum):
    ADMIN = "admin"
    READ = "read"
    REVIEW = "review"
    PUBLISH = "publish"
    CALIBRATE = "calibrate"
    ASSIGN = "assign"


Source = Annotated[Path, typer.Argument(metavar="INPUT", help="A video, or a CSV of gaze angles.")]
BackendOption = Annotated[
    Literal["onnx", "forest"] | None, typer.Option(help="[default: onnx]", case_sensitive=False)
]
SeatOption = Annotated[
    Literal["left", "right"] | None,
    typer.Option(help="The driver's side of the car. [default: left]", case_sensitive=False),
]
Mirrored = Annotated[bool, typer.Option("--mirrored", help="The video is a mirror image.")]
Zones = Annotated[str, typer.Option(help="full, six, seven, or a JSON or YAML file.")]
Classifier = Annotated[
    Literal["default", "knn", "centroid", "tree", "forest"] | None,
    typer.Option(help="How a guided profile picks zones.", case_sensitive=False),
]
MinRatio = Annotated[
    float | None,
    typer.Option(min=1, help="A paper's classifier abstains below this ratio of its top two."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Fps = Annotated[
    str, typer.Option(help="Frames to analyse a second, all, or auto to follow changes.")
]
DeviceOption = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(case_sensitive=False)]
Driver = Annotated[str | None, typer.Option(help="The driver's id. [default: by assignments]")]
Vehicle = Annotated[str | None, typer.Option(help="The vehicle's id.")]
Fleet = Annotated[str, typer.Option(help="The fleet's name.")]


@app.command()
def serve(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[
        int, typer.Option(min=0, help="Local workers; 0 runs the gateway alone.")
    ] = min(4, os.cpu_count() or 1),
    scorer: Annotated[
        bool, typer.Option(help="Start one, or leave it to `gazeway scorer`.")
    ] = True,
) -> None:
    """Run the gateway."""
    collect_between_bytecodes()
    if workers:
        preload(__name__)
    from gazeway_service.cli import serve as command

    command.serve(host, port, workers, scorer)


@app.command()
def worker(
    backend: BackendOption = None,
    device: DeviceOption = "auto",
    processes: Annotated[
        int | None,
        typer.Option(
            min=1, max=256, help="Jobs at once. [default: 1, or one for each core with a GPU]"
        ),
    ] = None,
    heartbeat: Annotated[
        Path | None, typer.Option(help="Keep the files alive and ready in this folder fresh.")
    ] = None,
) -> None:
    """Run one worker, which takes its jobs from Redis."""
    collect_between_bytecodes()
    preload(__name__)
    from gazeway_service.cli import serve as command

    command.worker(backend or "onnx", device, processes, heartbeat)


@app.command()
def scorer(
    heartbeat: Annotated[
        Path | None, typer.Option(help="Keep the file alive in this folder fresh.")
    ] = None,
) -> None:
    """Run the scorer alone. It needs only the database."""
    collect_between_bytecodes()
    from gazeway_service.cli import serve as command

    command.scorer(heartbeat)


@app.command()
def analyze(
    source: Source,
    as_json: AsJson = False,
    overlay: Annotated[Path | None, typer.Option(help="Draw the results into this MP4.")] = None,
    backend: BackendOption = None,
    profile: Annotated[Path | None, typer.Option(help="From `gazeway calibrate`.")] = None,
    zones: Zones = "full",
    seat: SeatOption = None,
    mirrored: Mirrored = False,
    fps: Fps = "auto",
    policy: Annotated[
        str, typer.Option(help="euro_ncap, eu_addw, attend, or a JSON or YAML file.")
    ] = "euro_ncap",
    speed: Annotated[str | None, typer.Option(help="In km/h, or a CSV, GPX or NMEA file.")] = None,
    started_at: Annotated[str | None, typer.Option(help="[default: from the file]")] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Of the camera's clock. [default: this machine's]")
    ] = None,
    classifier: Classifier = None,
    min_ratio: MinRatio = None,
) -> None:
    """Analyse a video or an observation table, with no server."""
    from gazeway_service.cli.analyze import run

    run(
        source,
        as_json=as_json,
        overlay=overlay,
        backend=backend,
        profile_file=profile,
        zones=zones,
        seat=seat,
        mirrored=mirrored,
        fps=fps,
        policy=policy,
        speed=speed,
        started_at=started_at,
        timezone=timezone,
        classifier=classifier,
        min_ratio=min_ratio,
    )


@app.command()
def calibrate(
    source: Source,
    out: Annotated[Path, typer.Option(help="Where to write the profile.")],
    labels: Annotated[Path | None, typer.Option(help="A CSV of zone, start and end.")] = None,
    backend: BackendOption = None,
    zones: Zones = "full",
    seat: SeatOption = None,
    mirrored: Mirrored = False,
    classifier: Classifier = None,
    min_ratio: MinRatio = None,
    as_json: AsJson = False,
) -> None:
    """Make a profile from 2 to 3 labelled seconds on each zone."""
    from gazeway_service.cli.calibrate import run
    from gazeway_workers.offline.footage import Camera

    camera = Camera(backend or "onnx", seat or "left", mirrored)
    run(source, labels, out, camera, zones, classifier, min_ratio or 1, as_json)


@app.command()
def evaluate(
    inputs: Annotated[
        list[Path], typer.Argument(help="Labelled clips or tables, or one manifest of them.")
    ],
    labels: Annotated[Path | None, typer.Option(help="The labels of a single input.")] = None,
    zones: Zones = "full",
    seat: SeatOption = None,
    mirrored: Mirrored = False,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(help="Write a report with plots here.")] = None,
) -> None:
    """Compare every zone method on labelled data."""
    from gazeway_service.cli.evaluate import run

    run(inputs, labels, zones, seat or "left", mirrored, as_json, html)


@app.command()
def bench(
    clips: Annotated[list[Path], typer.Argument(help="Videos like the fleet's own.")],
    fps: Fps = "auto",
    backend: BackendOption = None,
    seat: SeatOption = None,
    mirrored: Mirrored = False,
    as_json: AsJson = False,
) -> None:
    """Measure what a second of video costs on this machine's CPU, stage by stage."""
    from gazeway_service.cli.bench import run
    from gazeway_workers.offline.footage import Camera

    run(clips, Camera(backend or "onnx", seat or "left", mirrored), fps, as_json)


@app.command()
def train(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="A CSV of image, person, yaw and pitch; ETH-XGaze files; or unlabelled clips."
        ),
    ],
    out: Annotated[Path, typer.Option(help="Where to write the network, as .onnx.")],
    epochs: Annotated[
        int | None, typer.Option(min=1, help="[default: 10 to 200, more for fewer faces]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    holdout: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share of people kept for the test.")
    ] = 0.2,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
    device: DeviceOption = "auto",
    architecture: Literal["three-branch", "plain", "three-input"] = "three-branch",
    colour: Annotated[bool, typer.Option("--colour", "--color", help="In place of grey.")] = False,
    target: Literal["angles", "vector"] = "angles",
    seat: SeatOption = None,
    mirrored: Mirrored = False,
) -> None:
    """Train a gaze network of your own, for GAZEWAY_GAZE_MODEL."""
    if not (find_spec("torch") and find_spec("h5py")):
        raise GazewayError('Training needs the `train` extra: run `pip install ".[train]"`.')
    from gazeway_models.training.network.recipe import Recipe
    from gazeway_service.cli.train import run
    from gazeway_workers.offline.footage import Camera

    recipe = Recipe(architecture, colour, target, epochs, seed)
    camera = Camera("onnx", seat or "left", mirrored)
    run(inputs, out, recipe, camera, holdout, resume, device)


@app.command()
def upload(
    folder: Annotated[
        str,
        typer.Argument(metavar="DIR", help="A card, a folder, one clip, or s3://BUCKET/PREFIX."),
    ],
    key: Annotated[
        str | None, typer.Option(envvar="GAZEWAY_API_KEY", help="Needs publish.")
    ] = None,
    url: Annotated[str, typer.Option(envvar="GAZEWAY_URL")] = "http://127.0.0.1:8000",
    driver: Driver = None,
    vehicle: Vehicle = None,
    vehicle_from: Annotated[
        Literal["folder"] | None, typer.Option(help="Each subfolder's name is a vehicle's id.")
    ] = None,
    seat: SeatOption = None,
    mirrored: Annotated[bool | None, typer.Option(help="The video is a mirror image.")] = None,
    backend: BackendOption = None,
    triggered: Annotated[bool, typer.Option("--triggered", help="All are event clips.")] = False,
    alarm: Annotated[
        Literal["phone", "smoking", "seat_belt", "fatigue", "yawn", "distraction"] | None,
        typer.Option(help="All are such alarms. [default: by their names]", case_sensitive=False),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(help="Of the camera's clock. [default: the vehicle's, or this machine's]"),
    ] = None,
    channel: Annotated[
        Literal["cabin", "front", "rear"],
        typer.Option(help="The camera that faces the driver.", case_sensitive=False),
    ] = "cabin",
    include: Annotated[list[str] | None, typer.Option(help="Only files like this.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(help="No files like this.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would do.")] = False,
    as_json: AsJson = False,
    watch: Annotated[bool, typer.Option("--watch", help="Stay, and send new files.")] = False,
    wait: Annotated[bool, typer.Option(help="Stay for the results.")] = True,
) -> None:
    """Send a card's cabin clips to a gateway. Run it again to resume, or to correct an option."""
    from gazeway_service.cli.upload import CardUpload
    from gazeway_workers.cards.plan import CardOptions

    if bool(driver or vehicle) == (by_vehicle := bool(vehicle_from)):
        raise GazewayError("Give --vehicle, --driver, or both; or else --vehicle-from folder.")
    fields = {"driver_id": driver, "vehicle_id": vehicle, "triggered": triggered}
    fields |= {"seat": seat, "mirrored": mirrored, "backend": backend}
    card = CardOptions(channel, include or (), exclude or (), stated_zone=timezone, alarm=alarm)
    command = CardUpload(folder, card, url, key, fields, wait, dry_run, as_json, by_vehicle)
    if watch:
        command.watch()
    else:
        command.once()


@app.command()
def stream(
    source: Annotated[
        str,
        typer.Argument(
            envvar="GAZEWAY_SOURCE", help="A camera's number or path, rtsp://…, or a file."
        ),
    ],
    key: Annotated[str, typer.Option(envvar="GAZEWAY_API_KEY", help="Needs publish.")],
    url: Annotated[str, typer.Option(envvar="GAZEWAY_URL")] = "http://127.0.0.1:8000",
    driver: Driver = None,
    vehicle: Vehicle = None,
    seat: SeatOption = None,
    mirrored: Annotated[bool | None, typer.Option(help="The video is a mirror image.")] = None,
    backend: BackendOption = None,
    speed: Annotated[str | None, typer.Option(help="In km/h, or - for lines on stdin.")] = None,
    calibrate: Annotated[bool, typer.Option("--calibrate", help="Begin with prompts.")] = False,
    loop: Annotated[bool, typer.Option("--loop", help="Play a file over and over.")] = False,
) -> None:
    """Stream a cabin camera to a gateway, and sound its alerts. It reconnects by itself."""
    from gazeway_service.cli import stream as command
    from gazeway_workers.client import Api, path_of

    if not (driver or vehicle):
        raise GazewayError("Give --vehicle, --driver, or both.")
    owner = path_of("driver", driver) if driver else path_of("vehicle", vehicle or "")
    fields: dict[str, object] = {"seat": seat, "mirrored": mirrored, "backend": backend}
    fields |= {"vehicle_id": vehicle} if driver else {}
    command.run(source, Api(url, key, timeout=15), owner, fields, speed, calibrate, loop)


@app.command()
def models(
    source: Annotated[
        Path | None, typer.Option("--from", help="Fill the cache from the files in this folder.")
    ] = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Download what is missing.")] = False,
) -> None:
    """List the models with their licences, or fill their cache."""
    from gazeway_service.cli.models import run

    run(source, fetch)


@app.command()
def migrate() -> None:
    """Make or upgrade the database's tables, as a gateway does when it starts."""
    from gazeway_service.cli import admin

    admin.migrate()


@keys_app.command("create")
def create_key(
    name: str,
    scope: Annotated[
        list[Scope] | None, typer.Option(help="[default: admin; if held, publish or read]")
    ] = None,
    fleet: Fleet = "default",
    vehicle: Annotated[str | None, typer.Option(help="Hold it to this vehicle.")] = None,
    group: Annotated[list[str] | None, typer.Option(help="Hold it to these groups.")] = None,
    days: Annotated[float | None, typer.Option(min=0, max=36500, help="Until it expires.")] = None,
    new_fleet: Annotated[
        bool, typer.Option("--new-fleet", help="Though its name is like another's.")
    ] = False,
) -> None:
    """Print a new key. A new fleet's name makes that fleet."""
    from gazeway_service.cli import admin

    usual = Scope.PUBLISH if vehicle else Scope.READ if group else Scope.ADMIN
    scopes = [item.value for item in scope or [usual]]
    admin.create_key(fleet, name, scopes, vehicle, group, days, new_fleet)


@keys_app.command("list")
def list_keys() -> None:
    """List the keys of every fleet."""
    from gazeway_service.cli import admin

    admin.list_keys()


@keys_app.command("revoke")
def revoke_key(key_id: str) -> None:
    """Revoke a key by its id."""
    from gazeway_service.cli import admin

    admin.revoke_key(key_id)


def main() -> None:
    # The arrays are small, and idle BLAS threads would spin on the workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that has no degree sign
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except GazewayError as error:
        sys.exit(str(error))
    except ValidationError as error:
        if not error.title.endswith("Settings"):
            raise
        named = [{**e, "loc": [f"GAZEWAY_{e['loc'][0]}".upper()]} for e in error.errors()]
        sys.exit(describe(named))
    except ModuleNotFoundError as error:
        sys.exit(f"This needs `{error.name}`, which is not installed: run `pip install .`")
    except OSError as error:
        sys.exit(f"{error.filename or 'The system says'}: {error.strerror or error}.")
    finally:
        gc.freeze()  # or leaving would walk all that was imported, for a third of a second
