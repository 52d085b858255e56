"""What a person may do, by what their provider says of them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from gazeway_service.store.keys import Scope
from gazeway_service.store.tables import Json

Line = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[^\x00-\x1f\x7f]+$")
]
LONGEST_NAME = 98  # of each of a name's two parts, so that together they fit a key's 200


class Grant(BaseModel):
    """For those whose `claim` is `value`, or is a list that holds it."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    claim: Line
    """Such as `groups`, `email` or `realm_access.roles`."""
    value: Line
    scopes: list[Scope] = Field(min_length=1)
    groups: list[Line] | None = Field(default=None, min_length=1, max_length=100)
    """Holds them to the drivers and vehicles of these groups."""

    def covers(self, claims: Json) -> bool:
        values = values_of(claims, self.claim)
        if self.claim == "email":
            return self.value.lower() in map(str.lower, values)
        return self.value in values


def values_of(claims: Json, name: str) -> list[str]:
    """A dot leads into an object, unless a claim has that very name, as one named by a URL has."""
    found: object = claims
    for part in [name] if name in claims else name.split("."):
        found = found.get(part) if isinstance(found, dict) else None
    return [one for one in (found if isinstance(found, list) else [found]) if isinstance(one, str)]


def granted(grants: Sequence[Grant], claims: Json) -> Grant | None:
    """The first that covers them, with the groups of any other that gives the same scopes.

    Scopes are never added up: a reviewer of one depot who may read all would then review all.
    """
    covering = [grant for grant in grants if grant.covers(claims)]
    if not covering:
        return None
    alike = [grant.groups for grant in covering if set(grant.scopes) == set(covering[0].scopes)]
    groups = None if None in alike else [group for each in alike for group in each or ()]
    return covering[0].model_copy(update={"groups": groups})


def name_of(claims: Json) -> str:
    """Many can choose their own name, so their account is named beside it."""

    def first(*names: str) -> str:
        said = next((value for name in names for value in values_of(claims, name) if value), "")
        return "".join(filter(str.isprintable, said))[:LONGEST_NAME]

    return f"{first('name') or 'Someone'} ({first('email', 'preferred_username', 'sub')})"
