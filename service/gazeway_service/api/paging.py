"""Lists as pages. A cursor holds the last item's sort key, so no insert shifts a page."""

import base64
import json
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field, TypeAdapter
from sqlalchemy import ColumnElement, Select, tuple_
from sqlalchemy.orm import InstrumentedAttribute, Session

from gazeway_models.errors import InputError
from gazeway_service.api.inputs import Id

Item = TypeVar("Item")
Row = TypeVar("Row")
_KEY = TypeAdapter(tuple[Annotated[float, Field(gt=-1e15, lt=1e15)], Id])


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None


def any_of(filters: Mapping[Any, Collection[object] | None]) -> list[ColumnElement[bool]]:
    """A row must have one of the values of each column for which some are given."""
    return [column.in_(values) for column, values in filters.items() if values]


def cursor_at(number: float, name: str = "-") -> str:
    return base64.urlsafe_b64encode(json.dumps([number, name]).encode()).decode().rstrip("=")


@dataclass(frozen=True)
class Pager:
    after: tuple[float, str] | None
    limit: int

    def page(
        self, rows: Iterable[Row], cursor: Callable[[Row], str], show: Callable[[Row], Item]
    ) -> Page[Item]:
        """`rows` begin after the cursor."""
        taken = list(islice(rows, self.limit + 1))
        more = cursor(taken[-2]) if len(taken) > self.limit else None
        return Page(items=[show(row) for row in taken[: self.limit]], next=more)

    def listed(self, items: Sequence[Item]) -> Page[Item]:
        """For a short list that is made whole, and grows only at its end."""
        rest = [pair for pair in enumerate(items) if not self.after or pair[0] > self.after[0]]
        return self.page(rest, lambda pair: cursor_at(pair[0]), lambda pair: pair[1])

    def query(
        self,
        session: Session,
        query: Select[Row],
        order: Sequence[InstrumentedAttribute[Any]],
        show: Callable[[Row], Item],
        newest_first: bool = False,
    ) -> Page[Item]:
        """`order` is a numeric column and then the id."""
        if self.after:
            key = tuple_(*order)
            query = query.where(key < self.after if newest_first else key > self.after)
        query = query.order_by(*(column.desc() if newest_first else column for column in order))
        rows = session.scalars(query.limit(self.limit + 1)).all()
        return self.page(rows, lambda row: cursor_at(*(getattr(row, c.key) for c in order)), show)


def _pager(default: int) -> Callable[..., Awaitable[Pager]]:
    async def pager(
        cursor: Annotated[str | None, Query(max_length=2000)] = None,
        limit: Annotated[int, Query(ge=1, le=10 * default)] = default,
    ) -> Pager:
        try:
            after = _KEY.validate_json(base64.urlsafe_b64decode(cursor + "==")) if cursor else None
        except ValueError as error:
            raise InputError("`cursor` must be the `next` of an earlier page.") from error
        return Pager(after, limit)

    return pager


Paged = Annotated[Pager, Depends(_pager(100))]
FinelyPaged = Annotated[Pager, Depends(_pager(1000))]
