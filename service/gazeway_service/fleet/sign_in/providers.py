"""A fleet's identity provider, as its admin has set it."""

from pydantic import BaseModel, ConfigDict, Field, HttpUrl
from sqlalchemy.orm import Session

from gazeway_service.fleet.sign_in.grants import Grant, Line
from gazeway_service.store import keys
from gazeway_service.store.tables import Fleet


class ProviderTerms(BaseModel):
    """All but the secret."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    issuer: Line
    """Its discovery document is at this address, under `/.well-known/openid-configuration`."""
    client_id: Line
    dashboard_url: HttpUrl
    """Where people open the dashboard."""
    scope: Line = "openid profile email"
    """What is asked of the provider. Some give a claim only for a scope of its name."""
    hours: float = Field(default=12, ge=0.1, le=7 * 24)
    """How long a sign-in lasts."""
    grants: list[Grant] = Field(max_length=200)
    """The first that covers a person gives their scopes. With none, they are not let in."""


class Provider(ProviderTerms):
    fleet_id: str
    client_secret: str = Field(repr=False)

    @property
    def redirect_uri(self) -> str:
        """Each fleet has its own, so that none gets the code of another's (RFC 9700, 4.4.2.2)."""
        return self._at(f"signed-in/{self.fleet_id}")

    @property
    def link(self) -> str:
        return self._at(f"#/sign-in/{self.fleet_id}")

    def _at(self, place: str) -> str:
        return f"{str(self.dashboard_url).rstrip('/')}/{place}"


def provider_of(session: Session, fleet_id: str) -> Provider | None:
    fleet = session.get(Fleet, fleet_id)
    return Provider.model_validate(fleet.provider) if fleet and fleet.provider else None


def replace(session: Session, fleet_id: str, provider: Provider | None) -> None:
    """Any change signs everybody out, since what they were granted may hold no longer."""
    if provider != provider_of(session, fleet_id):
        stored = provider.model_dump(mode="json") if provider else None
        session.get_one(Fleet, fleet_id).provider = stored
        keys.sign_out(session, fleet_id)
