"""Tells a slip of the fingers from a new id, for what exists from first use."""

import re
from collections.abc import Iterable

_SEPARATORS = re.compile(r"[\s\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}-]")


def folded(name: str) -> str:
    """Without its letter case, spaces and dashes."""
    return _SEPARATORS.sub("", name.casefold())


def meant_by(typed: str, known: Iterable[str]) -> str | None:
    """The known id that it is a slip for. `van7` and `van8` are two, as are `team` and `team-b`."""
    new = folded(typed)
    for name in sorted(known):
        old = folded(name)
        if old == new or new in _slips_of(old) or old in _slips_of(new):
            return name
    return None


def _slips_of(name: str) -> set[str]:
    """With a letter left out before the end, or with two letters swapped."""
    letters = [at for at in range(len(name) - 1) if name[at].isalpha()]
    dropped = {name[:at] + name[at + 1 :] for at in letters}
    pairs = [at for at in letters if name[at + 1].isalpha()]
    return dropped | {name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in pairs}
