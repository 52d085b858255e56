"""`gazeway train`: from labels or fleet video to a network that GAZEWAY_GAZE_MODEL can name."""

import hashlib
import logging
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.training.network import split
from gazeway_models.training.network.checks import label_warnings
from gazeway_models.training.network.export import export
from gazeway_models.training.network.fit import Trainer, torch_device
from gazeway_models.training.network.holdout import Tested, tested
from gazeway_models.training.network.recipe import Recipe
from gazeway_models.training.network.samples import Samples
from gazeway_models.training.network.workspace import CHECKPOINT, folder_for, workspace
from gazeway_models.vision.cache import GEOMETRY
from gazeway_models.vision.runtime import Device
from gazeway_service.cli import terminal
from gazeway_workers.offline.examples import examples_of, sources_of
from gazeway_workers.offline.footage import (
    Camera,
    vision_of,
)
from gazeway_workers.settings import WorkerSettings

REPORTS = 10  # lines of progress in a run

log = logging.getLogger(__name__)


def run(
    inputs: Sequence[Path],
    out: Path,
    recipe: Recipe,
    camera: Camera,
    holdout: float,
    resume: bool,
    device: Device,
) -> None:
    _check_output(out)
    torch_device(device)
    sources = sources_of(inputs)
    teaching = any(source.model_labelled for source in sources)
    settings = WorkerSettings() if teaching else WorkerSettings(gaze_model=GEOMETRY)
    files = settings.fetch_models("onnx")
    parts = [(s.file.resolve(), s.file.stat().st_size, s.labels) for s in sources]
    described = repr((parts, recipe, recipe.framing, camera, holdout, files.estimator))
    try:
        with workspace(out, hashlib.sha256(described.encode()).hexdigest(), resume) as folder:
            if Samples.lie_in(folder):
                samples = Samples(folder, recipe.framing)
            else:
                examples = examples_of(sources, vision_of(files), camera, terminal.progress)
                samples = Samples.write(folder, recipe.framing, examples)
            _train(samples, folder, out, recipe, holdout, device, files.estimator)
            del samples  # Windows cannot delete a file that is mapped
    except KeyboardInterrupt:
        if folder_for(out).is_dir():
            log.warning("Stopped. The same command with --resume goes on from here.")
        raise
    terminal.out.print(f"Serve it with GAZEWAY_GAZE_MODEL={shlex.quote(str(out.absolute()))}")


def _check_output(out: Path) -> None:
    if out.suffix.lower() != ".onnx" or out.is_dir():
        raise InputError(f"--out must name an .onnx file, not {out}.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent} to write {out.name} in.")


def _train(
    samples: Samples,
    folder: Path,
    out: Path,
    recipe: Recipe,
    holdout: float,
    device: Device,
    labeller: str,
) -> None:
    held = np.isin(samples.people, split.held_out(samples.people, holdout))
    learned = samples.labels[~held]
    trainer = Trainer(samples, np.flatnonzero(~held), recipe, device)
    notes: dict[str, object] = asdict(recipe) | {"epochs": trainer.epochs, "faces": len(learned)}
    notes["people"] = people = len(set(samples.people[~held]))
    terminal.out.print(
        f"Training on {len(learned)} faces of {_people(people)}, on {trainer.device.type.upper()}."
    )
    if taught := int(learned["model_labelled"].sum()):
        terminal.out.print(f"{taught} of them are model-labelled, by {labeller}.")
        notes |= {"model_labelled": taught, "labeller": labeller}
    for warning in label_warnings(learned):
        log.warning(warning)
    if (folder / CHECKPOINT).is_file():
        trainer.load(folder / CHECKPOINT)
        terminal.out.print(f"Going on after epoch {trainer.epoch}.")
    _fit(trainer, folder / CHECKPOINT)
    results = list(tested(trainer, samples, held))
    _show(results, sorted(set(samples.people[held].tolist())))
    difference = export(trainer.net, samples, out, notes | {"tested": list(map(asdict, results))})
    terminal.out.print(f"\nWrote {out}, which agrees with PyTorch to {difference:.1g}°.")


def _fit(trainer: Trainer, checkpoint: Path) -> None:
    with terminal.progress_bar() as bar:
        task = bar.add_task("Training", total=1)
        while trainer.epoch < trainer.epochs:
            loss = trainer.run_epoch(lambda done: bar.update(task, completed=done))
            trainer.save(checkpoint)
            if trainer.epoch == 1 or trainer.epoch % max(1, trainer.epochs // REPORTS) == 0:
                bar.console.print(f"Epoch {trainer.epoch} of {trainer.epochs}: loss {loss:.4f}")


def _show(results: list[Tested], people: list[str]) -> None:
    if not results:
        log.warning(
            "The network is untested: that takes a --holdout, and two people or more "
            "(for unlabelled clips, a folder each)."
        )
        return
    named = ", ".join(people[:12]) + (", …" if len(people) > 12 else "")
    terminal.out.print(f"\nTested on {_people(len(people))} that it never saw: {named}")
    table = terminal.table("Labels", "Faces", "Error", "Less each person's offset", "One guess")
    for result in results:
        degrees = result.error, result.less_offsets, result.guessing
        table.add_row(result.labels, str(result.faces), *(f"{value:.1f}°" for value in degrees))
    terminal.show(table)


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"
