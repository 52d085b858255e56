import pytest

from tests.support.service import scripted_service


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None


@pytest.fixture
def service(database_url):
    with scripted_service(database_url=database_url, webhook_allow="127.0.0.1/32") as client:
        yield client
