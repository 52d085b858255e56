"""A real OpenID Connect provider on loopback."""

from contextlib import contextmanager

import flask
import httpx
from oidc_provider_mock import run_server_in_thread

GRANTS = [
    {"claim": "groups", "value": "managers", "scopes": ["admin"]},
    {"claim": "groups", "value": "north", "scopes": ["review"], "groups": ["north"]},
]


class Provider(httpx.Client):
    def register(self, redirect_uri):
        client = self.post("/oauth2/clients", json={"redirect_uris": [redirect_uri]}).json()
        return {name: client[name] for name in ("client_id", "client_secret")}

    def add(self, subject, **claims):
        self.put(f"/users/{subject}", json=claims).raise_for_status()


@contextmanager
def providing():
    """Its `bend` can change each of its answers, given the request and the answer's JSON."""
    with run_server_in_thread(require_client_registration=True, require_nonce=True) as server:
        issuer = f"http://127.0.0.1:{server.server_port}"
        with Provider(base_url=issuer, trust_env=False) as provider:
            provider.issuer, provider.bend = issuer, lambda request, answer: None

            @server.app.after_request
            def bend(response):
                if response.is_json:
                    provider.bend(flask.request, answer := response.get_json())
                    response.set_data(flask.json.dumps(answer))
                return response

            yield provider
