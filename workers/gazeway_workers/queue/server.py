"""The connection to Redis, and what that Redis must be."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import redis
from pydantic import BaseModel, ValidationError

from gazeway_models.errors import GazewayError
from gazeway_workers.queue.base import QueueUnavailableError

OLDEST = (6, 2)  # brought GETDEL, and the IDLE of XPENDING

Model = TypeVar("Model", bound=BaseModel)

log = logging.getLogger(__name__)


class RedisClient:
    def __init__(self, url: str) -> None:
        try:
            self._client: Any = redis.Redis.from_url(
                url,
                decode_responses=True,
                encoding_errors="replace",  # a damaged message must still reach its way out
                protocol=2,  # which fixes the shape of the replies
                socket_timeout=5,
                socket_connect_timeout=2,
            )
        except ValueError as error:
            raise GazewayError(f"GAZEWAY_REDIS_URL cannot be used: {error}.") from error

    @contextmanager
    def use(self) -> Iterator[Any]:
        try:
            yield self._client
        except redis.RedisError as error:
            raise QueueUnavailableError(f"Redis is unavailable: {error}") from error

    def check(self) -> None:
        """By INFO, since hosted servers forbid CONFIG."""
        with self.use() as client:
            if fault := _fault(client.info()):
                raise GazewayError(f"The server at GAZEWAY_REDIS_URL cannot be used: {fault}.")


def _fault(info: dict[str, Any]) -> str | None:
    version, policy = str(info["redis_version"]), info.get("maxmemory_policy", "")
    if tuple(map(int, version.split(".")[:2])) < OLDEST:
        return f"it is Redis {version}, and 6.2 is the oldest that works"
    if info.get("cluster_enabled"):
        return "it is a Redis Cluster, which has no transactions across keys; use a single server"
    if info.get("role") == "slave":
        return "it is a replica, which takes no writes; name its primary"
    if policy.startswith("allkeys-"):
        return f"with `{policy}` it would drop work; set `maxmemory-policy noeviction`"
    return None


def parsed(kind: type[Model], text: str) -> Model | None:
    """None for a message that is damaged, or from another version of Gazeway."""
    try:
        return kind.model_validate_json(text)
    except ValidationError:
        log.warning("A %s in Redis cannot be read", kind.__name__)
        return None
