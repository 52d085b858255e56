"""OpenID Connect's code flow. Authlib writes and checks its messages, and our client carries them.

Authlib's own client is built on another HTTP library than the guard in outbound.py.
"""

import asyncio
import hmac
import secrets
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
from authlib.common.security import is_secure_transport
from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import BaseModel, ConfigDict, ValidationError

from gazeway_models.errors import InputError
from gazeway_service import outbound
from gazeway_service.fleet.sign_in.grants import values_of
from gazeway_service.fleet.sign_in.providers import Provider
from gazeway_service.settings import Settings
from gazeway_service.store.tables import Json

SECONDS = 10  # for one answer of the provider's
MAX_ANSWER = 2**20  # bytes. A large set of keys has a fiftieth of that
LEEWAY = 120  # seconds between its clock and ours, as Authlib's client allows
# Those with a public key. Under the others, whoever reads the provider's keys could sign.
ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]

Answer = TypeVar("Answer", bound=BaseModel)


class Discovery(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class _Tokens(BaseModel):
    id_token: str
    access_token: str


class _PublicKeys(BaseModel):
    keys: list[Any]


class _UserInfo(BaseModel):
    model_config = ConfigDict(extra="allow")

    sub: str


@dataclass(frozen=True)
class Attempt:
    """One browser's sign-in. All of it follows from a `ticket` that only that browser keeps.

    So no gateway stores anything, and any of them can finish what another began.
    """

    provider: Provider
    settings: Settings
    ticket: str = field(default_factory=secrets.token_urlsafe, repr=False)

    async def address(self) -> str:
        """Where the browser is to go."""
        provider = self.provider
        url: str = prepare_grant_uri(
            (await discover(provider, self.settings)).authorization_endpoint,
            provider.client_id,
            "code",
            provider.redirect_uri,
            list(dict.fromkeys(["openid", *provider.scope.split()])),
            self._derived("state"),
            nonce=self._derived("nonce"),
            code_challenge=create_s256_code_challenge(self._derived("verifier")),
            code_challenge_method="S256",
        )
        return url

    async def claims(self, state: str, code: str) -> Json:
        """What the provider says of the person who came back with these."""
        if not hmac.compare_digest(state.encode(), self._derived("state").encode()):
            raise InputError("This sign-in was not begun in this tab. Begin it again.")
        found = await discover(self.provider, self.settings)
        tokens = await self._redeem(found, code)
        claims = _trusted(await self._identity(found, tokens))
        wanted = {"name", *(grant.claim for grant in self.provider.grants)}
        if found.userinfo_endpoint and not all(values_of(claims, name) for name in wanted):
            bearer = {"Authorization": f"Bearer {tokens.access_token}"}
            more = await _ask(self.settings, _UserInfo, found.userinfo_endpoint, bearer)
            if more.sub != claims["sub"]:  # OpenID Connect Core, 5.3.2
                raise InputError("The provider's user info is of another person.")
            claims = _trusted(more.model_dump()) | claims
        return claims

    def _derived(self, purpose: str) -> str:
        about = f"{purpose} {self.provider.fleet_id} {self.provider.issuer}"
        return hmac.new(self.ticket.encode(), about.encode(), "sha256").hexdigest()

    async def _redeem(self, found: Discovery, code: str) -> _Tokens:
        provider, method = self.provider, "client_secret_basic"
        if method not in found.token_endpoint_auth_methods_supported:
            method = "client_secret_post"
        form = prepare_token_request(
            "authorization_code",
            redirect_uri=provider.redirect_uri,
            code=code,
            code_verifier=self._derived("verifier"),
        )
        url, headers, form = ClientAuth(provider.client_id, provider.client_secret, method).prepare(
            "POST",
            found.token_endpoint,
            {"Content-Type": "application/x-www-form-urlencoded"},
            form,
        )
        advice = " Begin again. If that fails too, check the client's id and secret."
        return await _ask(self.settings, _Tokens, url, dict(headers), form, advice)

    async def _identity(self, found: Discovery, tokens: _Tokens) -> Json:
        public = await _ask(self.settings, _PublicKeys, found.jwks_uri)
        expected = {
            "client_id": self.provider.client_id,
            "nonce": self._derived("nonce"),
            "access_token": tokens.access_token,
        }
        try:
            token = jwt.decode(
                tokens.id_token,
                KeySet.import_key_set({"keys": public.keys}),
                registry=JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False),
            )
            parties = {"iss": {"value": found.issuer}, "aud": {"value": self.provider.client_id}}
            CodeIDToken(token.claims, token.header, parties, expected).validate(leeway=LEEWAY)
        except (JoseError, ValueError, TypeError) as error:
            why = (error.description or error.error) if isinstance(error, JoseError) else "garbled"
            raise InputError(f"The provider's ID token does not hold: {why[:100]}.") from None
        if not (
            isinstance(subject := token.claims["sub"], str) and subject.isprintable() and subject
        ):
            raise InputError("The provider's ID token names nobody.")
        return token.claims


async def discover(provider: Provider, settings: Settings) -> Discovery:
    issuer = provider.issuer.rstrip("/")
    url = f"{issuer}/.well-known/openid-configuration"
    found = await _ask(settings, Discovery, url, advice=" Check the `issuer`.")
    if found.issuer.rstrip("/") != issuer:  # OpenID Connect Discovery, 4.3
        raise InputError(f"The provider calls itself {found.issuer[:200]!r}. Check the `issuer`.")
    _check_secure(found.authorization_endpoint)
    return found


def _trusted(claims: Json) -> Json:
    """At many providers a person can give any address as their own."""
    verified = claims.get("email_verified") in (True, "true")  # Amazon Cognito sends text
    return {name: value for name, value in claims.items() if verified or name != "email"}


def _check_secure(url: str) -> None:
    if not is_secure_transport(url):
        raise InputError(f"The provider's address {url[:200]!r} must begin with https://.")


async def _ask(
    settings: Settings,
    shape: type[Answer],
    url: str,
    headers: dict[str, str] | None = None,
    form: str | None = None,
    advice: str = "",
) -> Answer:
    """It follows no redirect. No error quotes an answer, which could hold a token."""
    _check_secure(url)
    tls, body = outbound.tls_context(settings.webhook_ca_file), b""
    headers = {"Accept": "application/json", "Accept-Encoding": "identity", **(headers or {})}
    where = f"The provider's address {url[:200]!r}"
    try:
        async with (
            asyncio.timeout(SECONDS),
            outbound.client(settings.sign_in_guard, tls, timeout=SECONDS) as client,
            client.stream("POST" if form else "GET", url, headers=headers, content=form) as answer,
        ):
            if answer.status_code != 200:
                raise InputError(f"{where} answered {answer.status_code}.{advice}")
            async for piece in answer.aiter_raw():
                if len(body := body + piece) > MAX_ANSWER:
                    raise InputError(f"{where} answered with more than 1 MiB.")
        return shape.model_validate_json(body)
    except ValidationError:
        raise InputError(f"{where} does not answer in OpenID Connect.{advice}") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, OverflowError):
        raise InputError(f"{where} cannot be reached, or has no certificate we trust.") from None
