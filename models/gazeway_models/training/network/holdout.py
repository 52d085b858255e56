"""Tests a network on the people that it never saw."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gazeway_models.training.network import split
from gazeway_models.training.network.fit import Trainer, predict
from gazeway_models.training.network.samples import Samples


@dataclass(frozen=True)
class Tested:
    labels: str
    people: int
    faces: int
    error: float
    less_offsets: float
    guessing: float  # the error of always answering the mean of the labels learned from


def tested(trainer: Trainer, samples: Samples, held: np.ndarray) -> Iterator[Tested]:
    """Kept apart, as agreeing with a model is not the same as being right."""
    usual = samples.labels["gaze"][~held].mean(0)
    for name, by_model in (("given", False), ("model-labelled", True)):
        chosen = np.flatnonzero(held & (samples.labels["model_labelled"] == by_model))
        if len(chosen):
            truth, people = samples.labels["gaze"][chosen], samples.people[chosen]
            errors = split.errors(predict(trainer.net, samples, chosen), truth, people)
            guessing = float(split.degrees_apart(usual, truth).mean())
            yield Tested(name, len(set(people)), len(chosen), *errors, guessing)
