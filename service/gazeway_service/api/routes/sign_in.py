"""Setting a fleet's identity provider, and signing in through it."""

import time
from typing import Annotated, Self

from fastapi import APIRouter, HTTPException, Path, Request
from fastapi.responses import RedirectResponse
from pydantic import Field, HttpUrl, SecretStr, field_validator
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import ConflictError, InputError, NotFoundError
from gazeway_service.api.access import Admin, AnyKey
from gazeway_service.api.inputs import Id, Input
from gazeway_service.api.routes.keys import KeyWithSecret
from gazeway_service.fleet.sign_in import flow, grants, providers
from gazeway_service.fleet.sign_in.providers import Provider, ProviderTerms
from gazeway_service.gateway import Gateway
from gazeway_service.schemas import Schema
from gazeway_service.store import audit, keys
from gazeway_service.store.tables import Fleet, Json, Key

router = APIRouter(tags=["sign-in"])
Token = Annotated[str, Field(pattern=r"^[ -~]+$", max_length=8000)]


class NewProvider(ProviderTerms):
    client_secret: SecretStr | None = Field(default=None, min_length=1, max_length=1000)
    """It is never shown again. Left out, it stays, unless the issuer or the client is another."""

    @field_validator("dashboard_url")
    @classmethod
    def _plain(cls, url: HttpUrl) -> HttpUrl:
        if "?" in str(url) or "#" in str(url):
            raise ValueError("leave out the ? or #, and what follows it")
        return url


class IdentityProvider(ProviderTerms):
    redirect_uri: str
    """To register with the provider."""
    link: str
    """Where the fleet's people sign in."""

    @classmethod
    def of(cls, provider: Provider) -> Self:
        return cls(**{name: getattr(provider, name) for name in cls.model_fields})


class Offer(Schema):
    fleet_id: str
    issuer: str


class SignInStart(Input):
    fleet_id: Id


class Departure(Schema):
    url: str
    """Send the browser here."""
    ticket: str
    """The browser keeps it, and shows it to nobody but `POST /sign-in/key`."""


class SignInEnd(SignInStart):
    """`fleet_id` is the one in the address that the browser came back to."""

    ticket: Token = Field(min_length=43)
    state: Token
    code: Token


@router.get("/identity-provider")
def get_provider(caller: Admin) -> IdentityProvider | None:
    with caller.read() as session:
        provider = providers.provider_of(session, caller.fleet_id)
    return IdentityProvider.of(provider) if provider else None


@router.put("/identity-provider")
async def put_provider(wanted: NewProvider, caller: Admin) -> IdentityProvider:
    """Any change signs all people out. Keys are not touched."""

    def complete() -> Provider:
        with caller.read() as session:
            old = providers.provider_of(session, caller.fleet_id)
            for grant in wanted.grants:
                keys.check_terms(session, caller.fleet_id, grant.scopes, None, grant.groups)
        if wanted.client_secret:
            secret = wanted.client_secret.get_secret_value().strip()
        elif old and (old.issuer, old.client_id) == (wanted.issuer, wanted.client_id):
            secret = old.client_secret
        else:  # or an admin could have the stored one sent to a server of their own
            raise InputError("A new provider or client needs its `client_secret`.")
        return Provider(**dict(wanted) | {"client_secret": secret, "fleet_id": caller.fleet_id})

    def store(provider: Provider) -> None:
        with caller.write() as session:
            before = _terms(providers.provider_of(session, caller.fleet_id))
            providers.replace(session, caller.fleet_id, provider)
            changes = audit.changes(before, _terms(provider))
            caller.audit(
                session, "changed_provider", None, new_secret=bool(wanted.client_secret), **changes
            )

    provider = await run_in_threadpool(complete)
    await flow.discover(provider, caller.gateway.settings)
    await run_in_threadpool(store, provider)
    return IdentityProvider.of(provider)


@router.delete("/identity-provider", status_code=204)
def delete_provider(caller: Admin) -> None:
    """It signs all people out."""
    if caller.key.person:
        raise ConflictError("Only a key can remove it, so that a fleet is never locked out.")
    with caller.write() as session:
        providers.replace(session, caller.fleet_id, None)
        caller.audit(session, "deleted_provider")


@router.get("/sign-in")
def get_sign_in(request: Request, fleet_id: Id | None = None) -> Offer | None:
    """Whether this fleet, or else the first one, has a provider. It needs no key."""
    gateway: Gateway = request.app.state.gateway
    with gateway.database.read() as session:
        fleet_id = fleet_id or session.scalar(select(Fleet.id).filter_by(name=keys.DEFAULT_FLEET))
        provider = providers.provider_of(session, fleet_id or "")
    return Offer(fleet_id=provider.fleet_id, issuer=provider.issuer) if provider else None


@router.post("/sign-in")
async def start_sign_in(start: SignInStart, request: Request) -> Departure:
    """It needs no key."""
    provider = await run_in_threadpool(_admit, request, start.fleet_id)
    attempt = flow.Attempt(provider, request.app.state.gateway.settings)
    return Departure(url=await attempt.address(), ticket=attempt.ticket)


@router.get("/signed-in/{fleet_id}", include_in_schema=False)
def come_back(
    fleet_id: Annotated[str, Path(pattern="^[0-9a-f]+$")], request: Request
) -> RedirectResponse:
    """Hands the provider's answer to the dashboard, which has the ticket."""
    target = f"../#/signed-in/{fleet_id}?{request.url.query}"
    return RedirectResponse(target, 303, {"Cache-Control": "no-store"})


@router.post("/sign-in/key", status_code=201)
async def finish_sign_in(end: SignInEnd, request: Request) -> KeyWithSecret:
    """A key in the person's name, for the provider's `hours`. `GET /keys` does not list it."""
    gateway: Gateway = request.app.state.gateway
    provider = await run_in_threadpool(_admit, request, end.fleet_id)
    claims = await flow.Attempt(provider, gateway.settings, end.ticket).claims(end.state, end.code)
    name, person = grants.name_of(claims), claims["sub"]
    if (grant := grants.granted(provider.grants, claims)) is None:
        raise HTTPException(403, f"{name} has no access to this fleet. Its admin can grant it.")

    def admit() -> KeyWithSecret:
        with gateway.database.write(end.fleet_id) as session:
            if providers.provider_of(session, end.fleet_id) != provider:
                raise ConflictError("The fleet's sign-in has just been changed. Begin again.")
            until = time.time() + 3600 * provider.hours
            key, secret = keys.sign_in(
                session, end.fleet_id, person, name, grant.scopes, grant.groups, until
            )
            audit.add(session, key, "signed_in", None, person=person, **keys.terms(key))
            return KeyWithSecret.of(key, key=secret)

    return await run_in_threadpool(admit)


@router.post("/sign-out", status_code=204)
def sign_out(caller: AnyKey) -> None:
    """Ends a person's sign-in. Any other key stays as it is."""
    if caller.key.person:
        with caller.write() as session:
            keys.sign_out(session, caller.fleet_id, Key.id == caller.key.id)
            caller.audit(session, "signed_out")


def _admit(request: Request, fleet_id: str) -> Provider:
    with request.app.state.gateway.database.read() as session:
        provider = providers.provider_of(session, fleet_id)
    if provider is None:
        raise NotFoundError("This fleet has no identity provider. Sign in with a key.")
    if not request.app.state.rate_limit.allows(fleet_id):
        raise HTTPException(429, "Too many are signing in at once.", {"Retry-After": "1"})
    return provider


def _terms(provider: Provider | None) -> Json:
    return (
        provider.model_dump(mode="json", include={*ProviderTerms.model_fields}) if provider else {}
    )
