"""What this work needs of whoever shows it: progress, and times as a player writes them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeAlias

Advance: TypeAlias = Callable[[float, float], None]  # takes how much is done, and of how much
Progress: TypeAlias = Callable[[str], AbstractContextManager[Advance]]  # takes a step's name


@contextmanager
def unseen(_: str) -> Iterator[Advance]:
    yield lambda done, total: None


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"
