"""The gateway's settings, read from GAZEWAY_* variables."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, IPvAnyNetwork, SecretStr
from pydantic_settings import NoDecode

from gazeway_service.outbound import Guard
from gazeway_workers.settings import WorkerSettings

IceUrl = Annotated[str, Field(pattern=r"^(stun|turns?):[\w.-]+(:\d+)?(\?transport=(udp|tcp))?$")]


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class Settings(WorkerSettings):
    api_key: SecretStr | None = None
    database_url: str | None = None
    max_upload_bytes: int = Field(default=8 * 2**30, gt=0)
    max_silence_seconds: float = Field(default=60, gt=0)  # as nginx's client_body_timeout
    max_backlog: int = Field(default=50_000, gt=0)
    max_requests_per_second: float = Field(default=500, gt=0)
    max_streams: int = Field(default=24, ge=0)  # about what one Python process can receive
    ice_servers: Annotated[list[IceUrl], NoDecode, BeforeValidator(_split)] = []
    turn_secret: SecretStr | None = None
    webhook_allow: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_split)] = []
    fetch_allow: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_split)] = []
    sign_in_allow: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_split)] = []
    webhook_ca_file: Path | None = None

    @property
    def webhook_guard(self) -> Guard:
        return Guard(self.webhook_allow, "GAZEWAY_WEBHOOK_ALLOW")

    @property
    def fetch_guard(self) -> Guard:
        return Guard(self.fetch_allow, "GAZEWAY_FETCH_ALLOW")

    @property
    def sign_in_guard(self) -> Guard:
        return Guard(self.sign_in_allow, "GAZEWAY_SIGN_IN_ALLOW")

    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_folder() / 'gazeway.db'}"
