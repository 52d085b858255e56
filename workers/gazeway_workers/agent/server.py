"""The calls that an agent makes to its server."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from gazeway_models.errors import GazewayError, InputError
from gazeway_workers.agent import batch
from gazeway_workers.agent.messages import AgentReply, AgentReport, AgentSetup


class _CallError(GazewayError):
    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status


class AwayError(_CallError):
    """The server cannot be reached or cannot serve just now, which is usual in a vehicle."""


class RefusedError(_CallError):
    """The server has answered, and would answer the same again."""


class Server:
    def __init__(self, url: str, vehicle: str, key: str) -> None:
        if not (key.isascii() and key.isprintable() and key.strip()):
            raise InputError("GAZEWAY_API_KEY is not a key.")
        if (
            not (vehicle.strip(".") and vehicle.isprintable() and len(vehicle) <= 128)
            or "/" in vehicle
        ):
            raise InputError("--vehicle must be an id of 1 to 128 characters, with no `/`.")
        base = None
        with suppress(httpx.InvalidURL):
            base = httpx.URL(f"{url.rstrip('/')}/vehicles/{quote(vehicle, safe='')}")
        if not (base and base.scheme in ("http", "https") and httpx.URL(url).host):
            raise InputError(f"--server must be like https://gazeway.example, not {url!r}.")
        self.vehicle_name = quote(vehicle, safe="")[:200]  # as a folder's
        self.key = key.strip()
        self._client = httpx.Client(
            base_url=base,
            headers={"Authorization": f"Bearer {key.strip()}"},
            timeout=httpx.Timeout(45, connect=5),
            limits=httpx.Limits(keepalive_expiry=60),  # a handshake weighs more than a report
        )

    def setup(self, estimator: str, seat: str | None) -> dict[str, Any]:
        query = {"estimator": estimator} | ({"seat": seat} if seat else {})
        return self._call("GET", "agent/setup", "tag", params=query)

    def report(self, report: AgentReport) -> AgentReply:
        body, kind = report.model_dump_json(exclude_none=True), {"Content-Type": "application/json"}
        return AgentReply.model_validate(
            self._call("PUT", "agent", "tag", content=body, headers=kind)
        )

    def send(self, content: bytes, wait: float) -> str:
        """Returns the recording's id."""
        options = {"headers": {"Content-Type": batch.MEDIA_TYPE}, "params": {"wait": wait}}
        return str(self._call("POST", "observations", "sha256", content=content, **options)["id"])

    def _call(self, method: str, path: str, field: str, **options: Any) -> dict[str, Any]:
        """An answer without `field` is not the server's: a hotspot's login page says 200 too."""
        try:
            answer = self._client.request(method, path, **options)
        except httpx.HTTPError as error:
            raise AwayError(f"No answer from {self._client.base_url.host} ({error}).") from error
        body, status = {}, answer.status_code
        with suppress(ValueError, TypeError):
            body = dict(answer.json())
        if answer.is_success and field in body:
            return body
        detail = str(body.get("detail", f"The server answered {status}, and not as Gazeway does."))
        if (
            answer.is_client_error and "detail" in body and status not in (408, 429)
        ) or status == 413:
            hint = " Check --server, and that it is a release with agents." * (status == 404)
            raise RefusedError(f"The server refused: {detail.rstrip('.')}.{hint}", status)
        raise AwayError(detail, status)


def read_setup(given: dict[str, Any], before: AgentSetup) -> tuple[AgentSetup, set[str]]:
    """A newer server may say what this agent cannot read. Those fields stay, and are returned."""
    if isinstance(policy := given.get("policy"), dict):  # its thresholds are all spelled out
        given = given | {"policy": {name: x for name, x in policy.items() if name != "preset"}}
    try:
        return AgentSetup.model_validate_json(json.dumps(given), extra="ignore"), set()
    except ValidationError as error:
        unread = {str(each["loc"][0]) for each in error.errors()}
    rest, _ = read_setup({name: x for name, x in given.items() if name not in unread}, before)
    return rest.model_copy(update={name: getattr(before, name) for name in unread}), unread
