"""People sign in through a real provider, and get what the fleet's grants give them."""

import logging
import time
from urllib.parse import parse_qsl

import httpx
import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import RSAKey
from sqlalchemy import func, select, update

from gazeway_service.fleet.sign_in.grants import Grant, granted, name_of
from gazeway_service.store.tables import Key
from tests.support.providers import GRANTS, providing
from tests.support.released import bearer
from tests.support.service import scripted_service

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
NO_KEY = {"Authorization": ""}
PATH = "/identity-provider"


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sign-in")
    with scripted_service(data_dir=folder, sign_in_allow="127.0.0.1/32") as client:
        yield client


@pytest.fixture
def provider():
    with providing() as found:
        found.add("ann", name="Ann", email="ann@example.com", email_verified=True, groups=["north"])
        found.add("max", groups=["managers"])
        yield found


@pytest.fixture
def api(gateway, provider, request):
    gateway.headers.update(gateway.key_of(request.node.name, "admin"))
    return set_up(gateway, provider)


def terms(provider, **more):
    own = {"dashboard_url": "http://testserver", "client_id": "none yet", "grants": GRANTS}
    return {"issuer": provider.issuer, **own, **more}


def set_up(api, provider):
    api.put("/groups/north", json={})
    first = api.put(PATH, json=terms(provider, client_secret="none yet")).raise_for_status().json()
    api.client, api.fleet = provider.register(first["redirect_uri"]), first["link"].split("/")[-1]
    api.put(PATH, json=terms(provider, **api.client)).raise_for_status()
    return api


def come_back(api, provider, subject):
    """What the dashboard holds once the provider has sent the browser back."""
    begun = api.post("/sign-in", json={"fleet_id": api.fleet}, headers=NO_KEY).json()
    api.asked = httpx.URL(begun["url"]).params
    back = provider.post(begun["url"], data={"sub": subject}).headers["location"]
    place, _, query = api.get(back, follow_redirects=False).headers["location"].partition("?")
    return {"fleet_id": place.split("/")[-1], "ticket": begun["ticket"], **dict(parse_qsl(query))}


def finish(api, held):
    return api.post("/sign-in/key", json=held, headers=NO_KEY)


def sign_in(api, provider, subject):
    return bearer(finish(api, come_back(api, provider, subject)).raise_for_status().json()["key"])


def test_a_person_judges_their_groups_events_under_their_own_name(api, provider):
    for driver in ("near", "far"):
        api.upload(GLANCE, driver, 0)
    api.put("/drivers/near", json={"groups": ["north"]}).raise_for_status()
    ann = sign_in(api, provider, "ann")
    [event] = api.get("/events", headers=ann).json()["items"]
    judged = api.put(f"/events/{event['id']}/review", json={"status": "confirmed"}, headers=ann)
    name = judged.json()["review"]["by"]
    assert name == "Ann (ann@example.com)"
    assert (api.get(PATH, headers=ann).status_code, len(api.items("/keys"))) == (403, 1)
    for key, status in ((ann, 401), ({}, 200)):
        assert api.post("/sign-out", headers=key).status_code == 204
        assert api.get("/me", headers=key).status_code == status
    log = [entry["action"] for entry in api.items("/audit", key_name=name)]
    assert log == ["signed_out", "reviewed_confirmed", "signed_in"]

    provider.add("eve", groups=["south"])
    refused = finish(api, come_back(api, provider, "eve"))
    assert (refused.status_code, "Someone (eve) has no access" in refused.text) == (403, True)


def test_one_gateway_finishes_what_another_began(provider, database_url):
    settings = {"database_url": database_url, "sign_in_allow": "127.0.0.1/32"}
    forms = []
    provider.bend = lambda request, _: forms.append(request.form.to_dict())
    with scripted_service(**settings) as first, scripted_service(**settings) as second:
        assert first.fetch("/sign-in") is None
        held = come_back(set_up(first, provider), provider, "max")
        assert second.fetch("/sign-in")["fleet_id"] == first.fleet
        assert finish(second, held).json()["scopes"] == ["admin"]
        assert finish(first, held).status_code == 422  # a code serves once
    verifier = next(form["code_verifier"] for form in forms if "code" in form)
    assert create_s256_code_challenge(verifier) == first.asked["code_challenge"]


def test_an_answer_serves_only_the_browser_and_the_fleet_that_asked(api, provider):
    mine, other = (come_back(api, provider, subject) for subject in ("ann", "max"))
    assert "not begun in this tab" in finish(api, other | {"ticket": mine["ticket"]}).text
    assert "nonce" in finish(api, mine | {"code": other["code"]}).text
    api.headers.update(api.key_of("another fleet", "admin"))
    assert "not begun" in finish(api, mine | {"fleet_id": set_up(api, provider).fleet}).text
    assert finish(api, mine).status_code == 201


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({}, "scopes"),
        ({"iss": "another"}, "iss"),
        ({"aud": "another"}, "aud"),
        ({"exp": 1}, "expired"),
        ({"sub": "ann"}, "another person"),
        (None, "bad_signature"),
    ],
)
def test_a_token_that_does_not_hold_lets_nobody_in(api, provider, change, word):
    held, key = come_back(api, provider, "max"), RSAKey.generate_key()
    claims = {"iss": provider.issuer, "aud": api.client["client_id"], "sub": "max"}
    claims |= {"iat": int(time.time()), "exp": int(time.time()) + 60, "nonce": api.asked["nonce"]}

    def bend(_, answer):
        if "id_token" in answer:  # with no groups, which only the user info then has
            answer["id_token"] = jwt.encode({"alg": "RS256"}, claims | (change or {}), key)
        if "keys" in answer and change is not None:
            answer["keys"] = [key.as_dict(private=False)]

    provider.bend = bend
    answer = finish(api, held)
    assert (answer.status_code, word in answer.text) == (201 if change == {} else 422, True)


def test_a_change_or_time_ends_a_sign_in_and_the_secret_never_shows(api, provider, caplog):
    caplog.set_level(logging.DEBUG, "gazeway_service")
    manager, same = (
        sign_in(api, provider, "max"),
        terms(provider, client_id=api.client["client_id"]),
    )
    shown = [api.put(PATH, json=same), api.get(PATH)]
    assert api.delete(PATH, headers=manager).status_code == 409
    assert "client_secret" in api.put(PATH, json=same | {"issuer": f"{provider.issuer}/x"}).text
    api.put(PATH, json=same | {"grants": GRANTS[1:]}).raise_for_status()
    assert api.get("/me", headers=manager).status_code == 401

    ann = sign_in(api, provider, "ann")
    with api.gateway.database.write(None) as session:
        session.execute(update(Key).filter_by(person="ann").values(expires_at=time.time()))
    assert api.get("/me", headers=ann).status_code == 401
    api.delete("/groups/north")
    ann = sign_in(api, provider, "ann")
    assert api.get("/me", headers=ann).json()["groups"] == ["north"]  # and so sees nothing
    with api.gateway.database.read() as session:
        assert session.scalar(select(func.count()).where(Key.fleet_id == api.fleet)) == 2
    api.delete(PATH).raise_for_status()
    assert (api.get("/me", headers=ann).status_code, api.fetch(PATH)) == (401, None)
    texts = [caplog.text, api.get("/audit").text, *(answer.text for answer in shown)]
    assert not any(api.client["client_secret"] in text for text in texts)


def test_a_setting_that_cannot_work_is_refused(api, provider):
    def refusal(**change):
        answer = api.put(PATH, json=terms(provider, **api.client) | change)
        assert answer.status_code == 422
        return answer.json()["detail"]

    assert "no group" in refusal(grants=[GRANTS[1] | {"groups": ["nrth"]}])
    assert "free itself" in refusal(grants=[GRANTS[0] | {"groups": ["north"]}])
    assert "https://" in refusal(issuer="login")
    assert "answered 404" in refusal(issuer=f"{provider.issuer}/realm")
    for change, words in (
        ({"issuer": "another"}, "calls itself"),
        ({"authorization_endpoint": "about:blank"}, "https://"),
        ({"jwks_uri": None}, "does not answer in"),
        ({"more": "x" * 2**20}, "1 MiB"),
    ):
        provider.bend = lambda _, answer, change=change: answer.update(change)
        assert words in refusal()


def test_a_provider_in_a_private_network_needs_its_own_setting(provider):
    asked = []
    provider.bend = lambda request, _: asked.append(request.path)
    with scripted_service(webhook_allow="127.0.0.1/32", fetch_allow="127.0.0.1/32") as api:
        answer = api.put(PATH, json=terms(provider, client_secret="s", grants=[]))
    assert ("GAZEWAY_SIGN_IN_ALLOW" in answer.text, asked) == (True, [])


def test_an_address_counts_only_once_it_is_verified(api, provider):
    grant = {"claim": "email", "value": "Ann@Example.com", "scopes": ["read"]}
    api.put(PATH, json=terms(provider, **api.client, grants=[grant]))
    provider.add("eve", email="ann@example.com")
    answers = [finish(api, come_back(api, provider, subject)) for subject in ("ann", "eve")]
    assert [answer.status_code for answer in answers] == [201, 403]


def test_grants_add_up_groups_but_never_scopes():
    def given(*roles):
        found = granted(grants, {"realm": {"roles": [*roles]}, "https://example.com/role": "boss"})
        return found and (found.scopes, found.groups)

    grants = [
        Grant(claim="realm.roles", value=role, scopes=[scope], groups=groups)
        for role, scope, groups in (
            ("n", "review", ["n"]),
            ("s", "review", ["s"]),
            ("all", "read", None),
        )
    ]
    assert given("all", "s", "n") == (["review"], ["n", "s"])
    assert (given("all"), given("al", "N")) == ((["read"], None), None)
    grants.append(Grant(claim="https://example.com/role", value="boss", scopes=["review"]))
    assert given("n") == (["review"], None)
    assert name_of({"name": "driver's link\n", "sub": "7"}) == "driver's link (7)"
