"""Results go to stdout, and progress to stderr. A user's text is never read as markup."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from gazeway_workers.offline.display import Advance

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


@contextmanager
def progress(step: str) -> Iterator[Advance]:
    with progress_bar() as bar:
        task = bar.add_task(step, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def table(*headers: str) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for header in headers:
        made.add_column(header, overflow="fold", min_width=max(map(len, f"{header} _".split())))
    made.columns[0].no_wrap = True
    return made


def show(made: Table) -> None:
    out.print()
    out.print(made, soft_wrap=False)
