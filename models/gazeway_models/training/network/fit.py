"""The training loop. A run that is stopped and resumed ends with the same weights."""

import math
import os
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from gazeway_models.errors import InputError, ModelError
from gazeway_models.observation import Angles
from gazeway_models.training.network.augment import HEAVY, USUAL, augment
from gazeway_models.training.network.layers import GazeNet
from gazeway_models.training.network.recipe import Recipe
from gazeway_models.training.network.samples import Samples
from gazeway_models.vision.runtime import Device

BATCH = 32
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.1  # of the run

Batch = tuple[list[Tensor], Tensor]


def torch_device(choice: Device) -> torch.device:
    if choice == "cuda" and not torch.cuda.is_available():
        raise ModelError("CUDA is not usable: it needs a GPU and a CUDA build of PyTorch.")
    return torch.device("cuda" if choice != "cpu" and torch.cuda.is_available() else "cpu")


class Trainer:
    def __init__(
        self, samples: Samples, chosen: np.ndarray, recipe: Recipe, device: Device = "auto"
    ) -> None:
        self._samples, self._chosen, self._recipe = samples, chosen, recipe
        self.device = torch_device(device)
        self.epoch, self.epochs = 0, recipe.epochs_for(len(chosen))
        torch.manual_seed(recipe.seed)
        self.net = GazeNet(recipe)
        self.net.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser = torch.optim.AdamW(
            self.net.parameters(), weight_decay=WEIGHT_DECAY, fused=True
        )

    def run_epoch(self, progress: Callable[[float], None] = lambda share: None) -> float:
        """Returns the mean loss. `progress` is told what share of the whole run is done."""
        batches = _Batches(self._samples, self._chosen, self._recipe, self.epoch)
        # A GPU would wait for one core's augmenting.
        helpers = min(8, os.cpu_count() or 1) if self.device.type == "cuda" else 0
        self.net.train()
        total = torch.zeros((), device=self.device)
        for step, (crops, gaze) in enumerate(DataLoader(batches, None, num_workers=helpers)):
            done = (self.epoch + (step + 0.5) / len(batches)) / self.epochs
            for group in self._optimiser.param_groups:
                group["lr"] = LEARNING_RATE * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            with torch.autocast(self.device.type, torch.bfloat16, _has_bfloat16(self.device)):
                loss = self.net.loss([c.to(self.device) for c in crops], gaze.to(self.device))
            self._optimiser.zero_grad()
            torch.autograd.backward(loss)
            self._optimiser.step()
            total += loss.detach()
            progress(done)
        if not math.isfinite(mean := total.item() / len(batches)):
            raise ModelError(f"Training diverged in epoch {self.epoch + 1}: try another --seed.")
        self.epoch += 1
        return mean

    def save(self, path: Path) -> None:
        state = {"net": self.net.state_dict(), "optimiser": self._optimiser.state_dict()}
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            torch.save(state | {"epoch": self.epoch}, file)
        partial.replace(path)

    def load(self, path: Path) -> None:
        try:
            state = torch.load(path, self.device, weights_only=True)  # runs no pickled code
            self.net.load_state_dict(state["net"])
            self._optimiser.load_state_dict(state["optimiser"])
            self.epoch = int(state["epoch"])
        except (pickle.UnpicklingError, EOFError, LookupError, RuntimeError, ValueError) as error:
            raise InputError(f"{path} is not a sound checkpoint: delete it.") from error


def predict(net: GazeNet, samples: Samples, chosen: np.ndarray) -> np.ndarray:
    """Yaw and pitch in each crop, as it was cut."""
    device = next(net.parameters()).device
    net.eval()
    with torch.no_grad():
        answers = [
            net(*(torch.from_numpy(crop).to(device) for crop in inputs.values())).cpu()
            for inputs in plain_batches(samples, chosen, list(net.framing.sizes))
        ]
    return torch.cat(answers).numpy()


def plain_batches(
    samples: Samples, chosen: np.ndarray, names: list[str]
) -> Iterator[dict[str, np.ndarray]]:
    for start in range(0, len(chosen), BATCH):
        records = samples.crops[chosen[start : start + BATCH]]
        yield {n: np.ascontiguousarray(records[n].transpose(0, 3, 1, 2), np.float32) for n in names}


class _Batches(Dataset[Batch]):
    """One epoch. Each batch has a seed of its own, so it is the same whichever process makes it."""

    def __init__(self, samples: Samples, chosen: np.ndarray, recipe: Recipe, epoch: int) -> None:
        self._samples, self._recipe, self._epoch = samples, recipe, epoch
        order = np.random.default_rng([recipe.seed, epoch]).permutation(chosen)
        self._parts = np.array_split(order, math.ceil(len(order) / BATCH))

    def __len__(self) -> int:
        return len(self._parts)

    def __getitem__(self, index: int) -> Batch:
        rng = np.random.default_rng([self._recipe.seed, self._epoch, index + 1])
        part, framing = self._parts[index], self._recipe.framing
        names = list(framing.sizes)
        made = [
            augment(
                {name: record[name] for name in names},
                label["eyes"],
                Angles(*label["gaze"].tolist()),
                framing,
                self._recipe.colour,
                HEAVY if label["model_labelled"] else USUAL,
                rng,
            )
            for record, label in zip(
                self._samples.crops[part], self._samples.labels[part], strict=True
            )
        ]
        stacks = (np.stack([crops[name] for crops, _ in made]) for name in names)
        gaze = torch.tensor([angles for _, angles in made], dtype=torch.float32)
        return [torch.from_numpy(stack).permute(0, 3, 1, 2) for stack in stacks], gaze


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated, it is many times slower than 32 bits."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
