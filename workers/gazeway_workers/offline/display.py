"""What this work needs of whoever shows it: a way to tell its progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeAlias

Advance: TypeAlias = Callable[[float, float], None]  # takes how much is done, and of how much
Progress: TypeAlias = Callable[[str], AbstractContextManager[Advance]]  # takes a step's name


@contextmanager
def unseen(_: str) -> Iterator[Advance]:
    yield lambda done, total: None
