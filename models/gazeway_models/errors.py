"""Errors whose message is written for the user."""

from collections.abc import Mapping, Sequence
from typing import Any


class GazewayError(Exception):
    """A failure that one sentence explains. It is shown as it is, with no traceback."""

    def __init__(self, *args: object, **members: Any) -> None:
        """The API adds `members` to its answer, for a program or a page that can act on them."""
        super().__init__(*args)
        self.members = members


class InputError(GazewayError):
    """The user's file or value cannot be used, and trying again will not help."""


class NotFoundError(GazewayError):
    """The thing asked for does not exist, or belongs to another fleet."""


class ForbiddenError(GazewayError):
    """The key may not do this."""


class ConflictError(GazewayError):
    """The request is sound, but not for the thing's present state."""


class ModelError(GazewayError):
    """A model cannot be fetched, verified or loaded."""


def describe(errors: Sequence[Mapping[str, Any]]) -> str:
    """One sentence from pydantic's list of errors."""
    parts = []
    for error in errors[:3]:
        place = ".".join(str(p) for p in error["loc"] if p not in ("body", "query", "path"))
        message = str(error["msg"]).removeprefix("Value error, ").rstrip(".")
        parts.append(f"`{place[:80]}`: {message}" if place else message)
    return "; ".join(parts) + "."
